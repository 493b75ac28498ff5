//! Each way that people save and paste a module gives the clean module.

use crate::{canonical, form, read_one, sample};
use base64::Engine;
use spvld_spv::{Object, input};
use spvld_tests::{data, files_in, oracle, read, run, tempdir, words};

fn expected() -> Object {
    read_one(form("expected.spv"))
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index + 1, line) + "\n").collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The ways to save or quote any text.
fn wrappings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let quoted = |text: &str| each_line(text, |_, line| format!("> {line}"));
    let fenced = format!(
        "It fails on shaders/*.spv, 100% of the time. \"Why?\n\n```spirv\n{text}\n```\nOpLoad looks fine to me.\n"
    );
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{a0}"),
        format!("$ cat module\n{}\n\nThanks!\n", text.trim_end()),
        format!("Source:\n```glsl\n#version 450\nvoid main() {{}}\n```\nIt gives\n~~~~\n{text}\n~~~~"),
        format!("{fenced}```\nerror: line 20: bad load\n  %12 = OpLoad %v4float %tint\n```"),
        format!("<details>\n<pre>\n{text}\n\n</pre></details>").replace("\n\n</pre>", "\n</pre>"),
        each_line(text, |_, line| format!("`{line}`")),
        quoted(&quoted(&fenced)).replace('\n', "\r\n"),
        quoted(text),
        fenced,
    ];
    let encoded = [
        utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        crlf.into(),
    ];
    texts.into_iter().map(String::into_bytes).chain(encoded).collect()
}

#[track_caller]
fn assert_reads_as(text: impl AsRef<[u8]>, expected: &Object) {
    let (object, shown) = (read_one(&text), String::from_utf8_lossy(text.as_ref()));
    assert!(
        canonical(&object) == canonical(expected) && object.module.version() == expected.module.version(),
        "{shown}"
    );
}

#[test]
fn every_sample_gives_the_expected_module() {
    let samples = files_in(data("forms"));
    assert!(samples.len() > 15);
    for path in samples.iter().filter(|path| !path.ends_with("fragment.txt") && !path.ends_with("filecheck.txt")) {
        assert_reads_as(read(path), &expected());
        assert_eq!(read_one(read(path)).problems, []);
    }
}

#[test]
fn every_text_form_survives_every_wrapping() {
    let base64 = base64::prelude::BASE64_STANDARD.encode(form("expected.spv")).into_bytes();
    let forms =
        ["dis.txt", "dis-offsets.txt", "c-array.txt", "glslang-x.txt", "glslang-H.txt", "hex-bytes.txt", "xxd.txt"];
    for text in forms.map(form).into_iter().chain([base64]) {
        wrappings(&String::from_utf8(text).unwrap()).into_iter().for_each(|text| assert_reads_as(text, &expected()));
    }
}

#[test]
fn strings_of_several_lines_survive_every_wrapping() {
    let text = sample().replace(
        "OpSource GLSL 450",
        "%file = OpString \"a b\"\nOpSource GLSL 450 %file \"#version 450\n\n> x; \\\"y\\\"\n```\n  OpNop\n\"",
    );
    wrappings(&text).into_iter().for_each(|wrapped| assert_reads_as(wrapped, &read_one(&text)));
    assert_reads_as(each_line(&format!("```\n{text}```"), |_, line| format!("   {line}")), &read_one(&text));
}

#[test]
fn a_string_keeps_the_line_ends_and_spaces_that_only_it_has() {
    let object = read_one("OpNop\n%1 = OpString \"a\r\nb\u{a0}c\"");
    assert_eq!(object.module.def(1).unwrap().string(2), "a\r\nb\u{a0}c");
}

#[test]
fn assembly_is_found_in_other_surroundings() {
    let (text, bare) = (sample(), each_line(&sample(), |_, line| line.trim().into()));
    for pasted in [
        text.replace("  ", "\t"),
        oracle::disassemble(&form("expected.spv"), &["--color"]).unwrap(),
        format!("```{}```", text.trim()),
        format!("`{}`", text.trim()),
        format!("const char* text = R\"({})\";\nrun(text);", text.trim()),
        format!("const char* text = R\"(\n{text})\";"),
        each_line(&bare, |_, line| format!("  \"{}\\n\"", line.replace('"', "\\\""))),
        each_line(&text, |number, line| format!("{number:6}\t{line}")),
        each_line(&text, |number, line| format!("{number}: {line}")),
        format!("error: line 20: bad load\n  %12 = OpLoad %v4float %tint\nThe module:\n{text}"),
    ] {
        assert_reads_as(pasted, &expected());
    }
    assert_reads_as(String::from_utf8(form("glslang-H.txt")).unwrap().replace('\'', "’"), &expected());
    assert_reads_as([b"; caf\xe9\n", text.as_bytes()].concat(), &expected());
}

#[test]
fn several_modules_come_apart() {
    let (text, array) = (sample(), String::from_utf8(form("c-array.txt")).unwrap());
    let headless: String = text.lines().skip(5).map(|line| format!("{line}\n")).collect();
    let listing = String::from_utf8(form("glslang-H.txt")).unwrap();
    let dump = String::from_utf8(form("xxd.txt")).unwrap();
    for one in [&text, &headless, &array, &listing, &dump] {
        for other in [&text, &headless, &array, &listing, &dump] {
            for paste in [
                format!("{one}{other}"),
                format!("a:\n{one}\nand b:\n\n{other}"),
                format!("```\n{one}```\nb\n```\n{other}```"),
            ] {
                let objects = input::read("paste", paste.as_bytes());
                assert_eq!(
                    objects.iter().map(|object| &*object.name).collect::<Vec<_>>(),
                    ["paste#1", "paste#2"],
                    "{paste}"
                );
                assert!(
                    objects.iter().all(|object| object.is_readable() && canonical(object) == canonical(&expected())),
                    "{paste}"
                );
            }
        }
    }
    let joined = input::read("joined", &form("expected.spv").repeat(3));
    assert!(joined.len() == 3 && joined.iter().all(|object| object.module.words() == expected().module.words()));
}

#[test]
fn an_error_in_a_paste_has_the_line_of_the_paste() {
    let text = format!(
        "Hello,\r\n\r\n> ```\r\n{}",
        each_line(&sample().replace("Shader", "Shadr"), |_, line| format!("> {line}\r"))
    );
    let object = &input::read("paste", text.as_bytes())[0];
    let place = object.line_column(&object.problems[0].labels[0].place.at).unwrap();
    assert_eq!((object.problems.len(), place.line, place.column), (1, 9, 31));
}

#[test]
fn a_fragment_needs_no_head() {
    let fragment = "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n%top = OpLabel\nOpReturn\nOpFunctionEnd\n";
    wrappings(fragment).into_iter().for_each(|text| assert_reads_as(text, &read_one(fragment)));
}

#[test]
fn arrays_of_every_language_are_read() {
    let bytes = form("expected.spv");
    let of_words = |write: fn(u32) -> String| words(&bytes).into_iter().map(write).collect::<String>();
    let of_bytes = |write: fn(u8) -> String| bytes.iter().copied().map(write).collect::<String>();
    for text in [
        format!(
            "// magic 0x07230203, 93 words\nstd::array<uint32_t, 93> code{{{{\n{}}}}};\nsize_t len = 372;",
            of_words(|word| format!("{word:#X}UL, /* {word} */\n"))
        ),
        format!(
            "const CODE: [u32; 93] = [{}];",
            of_words(|word| format!("0x{:04x}_{:04x}u32, // OpNop 3\n", word >> 16, word & 0xffff))
        ),
        format!("#if 0\n{}#endif\n", "no assembly here\n")
            + &format!("const unsigned char g_main[] = {{\n{}}};", of_bytes(|byte| format!("{byte:3}, "))),
        format!("byte[] code = {{{}}};", of_bytes(|byte| format!("{}, ", byte as i8))),
        format!("new Uint32Array([{}])", of_words(|word| format!("{word},"))),
        format!("const char code[] =\n{};", of_bytes(|byte| format!("\"\\x{byte:02x}\"\n"))),
        format!("code = b'{}'", bytes.escape_ascii()),
        format!("\"{}\"", of_bytes(|byte| format!("\\{byte:o}"))),
        format!("#define CODE {{ \\\n{}}}", of_words(|word| format!("{word:#x}, \\\n"))),
        of_words(|word| format!("{:#010x}\n", word.swap_bytes())),
        of_words(|word| format!("{word:x} ")),
        of_bytes(|byte| format!("{byte:02X}-")),
    ] {
        assert_eq!(read_one(text).module.bytes(), bytes);
    }
}

#[test]
fn dumps_of_every_tool_are_read() {
    // Repeated lines for `*`, and text that looks like digits for the last column.
    let tail = format!("OpSourceExtension \"{}\"\nOpSourceExtension \"abc 12 34 beef 00 11 22 33 44\"", "a".repeat(90));
    let module = read_one(sample() + &tail);
    let swapped: Vec<u8> = module.module.words().iter().flat_map(|word| word.to_be_bytes()).collect();
    let od = [
        "",
        "-x",
        "-b",
        "-Ax -tx1z",
        "-Ad -tx4",
        "-tu4",
        "-Ad -tu1",
        "-An -v -tx1",
        "-An -v -tx4",
        "-An -v -tu4",
        "-tx2z -w32",
    ];
    let od = od.map(|flags| format!("od {flags}"));
    for command in od.iter().map(|command| &**command).chain(["base64"]) {
        for bytes in [module.module.bytes(), &swapped] {
            let mut arguments = command.split_whitespace();
            let dump = run(oracle::tool(arguments.next().unwrap()).args(arguments), bytes).exits(0).stdout;
            assert_eq!(read_one(dump).module.words(), module.module.words(), "{command}");
        }
    }
    let saved = files_in(data("text/dumps"));
    assert!(saved.len() > 6);
    saved
        .into_iter()
        .for_each(|path| assert_eq!(read_one(read(&path)).module.words(), expected().module.words(), "{path:?}"));
}

#[test]
fn glslang_s_listing_gives_the_binary_that_glslang_writes() {
    let stages = ["vert", "tesc", "tese", "geom", "frag", "comp", "mesh", "task", "rgen"];
    let folders =
        files_in(data("objects")).into_iter().filter(|path| path.join("src").is_dir()).map(|path| path.join("src"));
    let sources = folders.chain([data("text")]).flat_map(files_in);
    let sources: Vec<_> =
        sources.filter(|path| stages.iter().any(|stage| path.extension().is_some_and(|end| end == *stage))).collect();
    assert!(sources.len() > 10);
    let folder = tempdir().unwrap();
    for (source, debug) in sources.iter().zip(["-g", "-gVS", "-g0"].into_iter().cycle()) {
        let (mut glslang, binary) = (oracle::tool("glslang"), folder.path().join("out.spv"));
        glslang.args(["-H", debug, "--target-env", "vulkan1.3", "-o"]).arg(&binary).arg(source);
        glslang.args((!String::from_utf8(read(source)).unwrap().contains("main(")).then_some("--no-link"));
        let listing = run(&mut glslang, b"").exits(0).stdout;
        let pasted = each_line(&String::from_utf8(listing.clone()).unwrap(), |_, line| format!("> {line}\r"));
        for listing in [listing, pasted.into()] {
            assert!(read_one(listing).module.bytes() == read(&binary), "{source:?}");
        }
    }
}
