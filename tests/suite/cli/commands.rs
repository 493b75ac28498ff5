//! What each command gives.

use crate::{Folder, assert_has};
use spvld_tests::{cli, oracle, run, sets};

#[test]
fn every_set_links_into_a_valid_module() {
    for set in sets() {
        let output = run(cli::command().arg("link").args(set.paths()).args(["--check", "-o", "-"]), b"").exits(0);
        oracle::assert_valid(&output.stdout, &set.env);
    }
}

#[test]
fn spirv_links_command_lines_work() {
    let folder = Folder::new();
    let linked = folder.linked();
    for line in [
        "main.spv maths.spv",
        "-o out.spv --target-env vulkan1.1 main.spv maths.spv",
        "main.spv --target-env=spv1.0 --target-env=spv1.6 maths.spv -o=out.spv",
        "--use-highest-version --verify-ids --verify-ids --allow-pointer-mismatch --allow-partial-linkage main.spv maths.spv",
        "main.spv - < maths.spv",
    ] {
        folder.sh(&format!("rm -f out.spv; spvld link {line}")).exits(0);
        assert!(folder.read("out.spv") == linked, "{line}");
    }
    assert_has(&folder.sh("spvld link --version").exits(0).text(), &[env!("CARGO_PKG_VERSION")]);
    let refusal = folder.sh("spvld link --fnvar-targets targets.csv main.spv").exits(2).stderr;
    assert_has(&refusal, &["--fnvar-targets is not supported"]);
}

#[test]
fn link_emits_each_form() {
    let folder = Folder::new();
    let text = folder.sh("spvld link main.spv maths.spv --emit spvasm && cat out.spvasm").exits(0).stdout;
    oracle::assert_valid(&oracle::assemble(text, &[]).unwrap(), "spv1.6");
    folder.write(
        "print.c",
        "#include <stdio.h>\n#include \"blur.h\"\nint main() { fwrite(blur_spv, 1, sizeof blur_spv, stdout); }",
    );
    let compiled = folder.sh("spvld link main.spv maths.spv --emit c -o blur.h && cc print.c && ./a.out").exits(0);
    assert!(compiled.stdout == folder.linked());
}

#[test]
fn as_undoes_dis() {
    let folder = Folder::new();
    let again = folder.sh("spvld dis --raw-id main.spv | spvld as - -o -").exits(0).stdout;
    assert!(again[20..] == folder.read("main.spv")[20..]);
    let version = folder.sh("echo OpCapability Shader | spvld as --target-env vulkan1.1 - -o -").exits(0).stdout;
    assert_eq!(version[4..8], [0, 3, 1, 0]);
}

#[test]
fn dis_shows_what_is_left_of_a_damaged_binary() {
    let output = Folder::new().sh("head -c 402 main.spv | spvld dis").exits(1);
    assert_has(&output.text(), &["OpCapability Shader"]);
    assert_has(&output.stderr, &["error[truncated]"]);
}

#[test]
fn the_exit_status_tells_input_from_call() {
    let folder = Folder::new();
    folder.write("empty.spv", "");
    for line in ["link main.spv", "link empty.spv", "as empty.spv", "dis empty.spv -o out.spv", "check empty.spv"] {
        assert_has(&folder.sh(&format!("spvld {line}")).exits(1).stderr, &["error[", ".spv"]);
    }
    for line in [
        "",
        "link",
        "link --frobnicate main.spv",
        "link --target-env metal main.spv",
        "link - -",
        "check absent.spv",
        "check .",
    ] {
        folder.sh(&format!("spvld {line}")).exits(2);
    }
    assert_eq!(folder.list(""), ["empty.spv", "main.spv", "maths.spv"]);
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    for command in ["link", "as", "dis", "check", "inspect", "share", "open", "shrink"] {
        assert_has(&cli::spvld([command, "--help"]).exits(0).text(), &["Examples:", &format!("  spvld {command} ")]);
    }
    let script = "source <(spvld completions bash); COMP_WORDS=(spvld link --stri) COMP_CWORD=2; _spvld spvld --stri link; echo $COMPREPLY";
    assert_eq!(Folder::new().sh(script).exits(0).text(), "--strip-debug\n");
}

#[test]
fn check_gives_nagas_verdicts_and_fails_only_an_invalid_module() {
    let folder = Folder::new();
    let report =
        folder.sh("spvld link main.spv maths.spv && spvld check --json --target-env vulkan1.1 out.spv").exits(0).json();
    assert_eq!(
        (&report["naga"][0]["entry_point"], &report["naga"][0]["verdict"]),
        (&"main".into(), &"accepted".into())
    );
    assert_eq!(folder.sh("spvld check --json --no-naga out.spv").exits(0).json()["naga"], serde_json::json!([]));

    let kernel = cli::spvld(["check", "--json", "objects/ocl-c/kernel.spv"]).exits(0).json();
    assert_eq!((&kernel["valid"], &kernel["naga"][0]["verdict"]), (&true.into(), &"unsupported".into()));
    let invalid = cli::spvld(["check", "--json", "cases/invalid/undefined_id.spv"]).exits(1).json();
    assert_eq!((&invalid["valid"], &invalid["diagnostics"][0]["code"]), (&false.into(), &"undefined-id".into()));
    cli::spvld(["check", "cases/naga-loop-value/a.spvasm"]).exits(0);
}

#[test]
fn check_takes_spirv_vals_layout_options() {
    let folder = Folder::new();
    let text = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %array ArrayStride 4
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %array = OpTypeArray %uint %two
        %block = OpTypeStruct %array
        %pointer = OpTypePointer Uniform %block
        %data = OpVariable %pointer Uniform
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#;
    folder.write("a.spvasm", text);
    assert_has(
        &folder.sh("spvld check --no-naga --target-env vulkan1.1 a.spvasm").exits(1).stderr,
        &["--uniform-buffer-standard-layout"],
    );
    for flag in ["uniform-buffer-standard-layout", "scalar-block-layout", "skip-block-layout"] {
        folder.sh(&format!("spvld check --no-naga --target-env vulkan1.1 --{flag} a.spvasm")).exits(0);
    }
}

#[test]
fn inspect_describes_one_module_or_a_link_and_the_map_is_the_same() {
    let folder = Folder::new();
    let link = folder.sh("spvld inspect --json main.spv maths.spv").exits(0).json();
    assert_eq!(link["entry_points"][0]["descriptors"][0]["kind"], "storage_buffer");
    assert_eq!(folder.sh("spvld link main.spv maths.spv --map -").exits(0).json(), link);
    assert_eq!(folder.sh("spvld inspect --json main.spv").exits(0).json()["entry_points"][0]["name"], "main");
    let stages = cli::spvld(["inspect", "cases/stage-mismatch/a.spvasm", "cases/stage-mismatch/b.spvasm"]).exits(0);
    assert_has(&stages.text(), &["uint", "vec4", "ocation 0"]);
}
