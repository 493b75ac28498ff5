//! `share`, `open` and `shrink`.

use crate::{Folder, assert_has};
use spvld_share::{Input, Project, link};

#[test]
fn open_gives_back_what_share_took_and_a_command_that_links_it() {
    let folder = Folder::new();
    let expected = folder.sh("spvld link --strip-debug main.spv maths.spv -o -").exits(0).stdout;
    let url = folder
        .sh("spvld share --strip-debug $PWD/main.spv maths.spv --base https://example.org/x/#old")
        .exits(0)
        .text();
    assert!(url.starts_with("https://example.org/x/#spv1."), "{url}");
    assert_eq!(link::decode(&url).unwrap().inputs[0].name, "main.spv");
    folder.write("link.txt", &url);
    folder.write("utf16.txt", format!("\u{feff}{url}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.sh("spvld share --strip-debug main.spv maths.spv --zip repro.zip").exits(0);
    for source in [url.trim(), "link.txt", "utf16.txt", "- < link.txt", "repro.zip"] {
        let command = folder.sh(&format!("rm -rf 'my dir'; spvld open -d 'my dir' {source}")).exits(0).text();
        assert_eq!(command, "spvld link --strip-debug 'my dir/main.spv' 'my dir/maths.spv' -o out.spv\n");
        assert!(folder.read("my dir/maths.spv") == folder.read("maths.spv"));
        assert!(folder.sh(&format!("{command} cat out.spv")).exits(0).stdout == expected);
    }
    assert!(folder.sh("spvld link repro.zip -o -").exits(0).stdout == expected);
}

#[test]
fn files_of_one_name_keep_their_options() {
    let folder = Folder::new();
    folder.copy("cases/entry-name-clash", &["a.spvasm", "b.spvasm"]);
    folder.sh("mkdir a b; mv a.spvasm a/s.spvasm; mv b.spvasm b/s.spvasm").exits(0);
    let line = "spvld share --rename-entry b/s.spvasm:main=other ./a/s.spvasm ./b/s.spvasm | spvld open - -d out | bash && spvld dis out.spv";
    assert_has(&folder.sh(line).exits(0).text(), &["\"main\"", "\"other\""]);
}

#[test]
fn open_writes_only_inside_its_folder_and_replaces_nothing_unasked() {
    let folder = Folder::new();
    let outside = folder.path("outside.spv").display().to_string();
    let input = |name: &str| Input { name: name.into(), bytes: b"new".into(), enabled: true };
    let project = Project::new(["../up.spv", &outside, "main.spv"].map(input).into(), vec!["--map=../x".into()]);
    folder.write("link.txt", link::encode(&project).unwrap());
    folder.sh("mkdir out; ln -s ../main.spv out/main.spv").exits(0);
    assert_has(&folder.sh("spvld open link.txt -d out").exits(2).stderr, &["--force"]);
    assert_eq!(folder.list("out"), ["main.spv"]);

    let output = folder.sh("spvld open link.txt -d out --force && spvld open link.txt -d out").exits(0);
    assert!(!output.text().contains("--map") && output.stderr.contains("left out `--map=../x`"));
    assert_eq!(folder.list("out"), ["main.spv", "outside.spv", "up.spv"]);
    assert_eq!(folder.list(""), ["link.txt", "main.spv", "maths.spv", "out"]);
    assert_ne!(folder.read("main.spv"), b"new");
}

#[test]
fn a_cut_off_link_says_so() {
    let folder = Folder::new();
    assert_has(&folder.sh("spvld open $(spvld share main.spv | cut -c-200) -d out").exits(1).stderr, &["was cut off"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn shrink_writes_smaller_inputs_that_fail_alike() {
    let folder = Folder::new();
    folder.copy("objects/awkward/zig-glsl-by-pointer", &["main.spv", "series.spv"]);
    let command = folder.sh("spvld shrink main.spv series.spv -d small").exits(0).text();
    assert_has(&folder.sh(&command).exits(1).stderr, &["error[symbol-mismatch]: `fibonacci`"]);
    assert!(folder.read("small/main.spv").len() * 3 < folder.read("main.spv").len());
    assert_has(&folder.sh("spvld shrink main.spv series.spv --code limit -d x").exits(1).stderr, &["symbol-mismatch"]);
}
