//! Output is written whole or not at all, wherever it goes.

use crate::Folder;

#[test]
fn a_failure_leaves_the_old_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out.spv", "old");
    folder.sh("spvld link main.spv -o out.spv").exits(1);
    folder.sh("spvld link main.spv maths.spv -o out.spv --map absent/map.json").exits(2);
    // A limit on file size stops the write half way.
    folder.sh("ulimit -f 1; spvld link main.spv maths.spv --emit spvasm -o out.spv").exits(2);
    assert_eq!(folder.read("out.spv"), b"old");
    assert_eq!(folder.list(""), ["main.spv", "maths.spv", "out.spv"]);
}

#[test]
fn a_signal_leaves_the_old_output_and_no_temporary_file() {
    let folder = Folder::new();
    folder.write("out.spv", "old");
    // The module is written first, and waits for its rename until somebody reads the map.
    let signalled = |signal: i32, setting: &str| {
        folder.sh(&format!(
            "ulimit -c 0; env {setting} spvld link ma*.spv -o out.spv --map map &
            until ls .spvld-*; do kill -0 $! || exit; sleep 0.01; done
            kill -{signal} $!; exec 3<>map; wait $!"
        ))
    };
    folder.sh("mkfifo map").exits(0);
    let (hangup, terminate, cpu_limit) = (1, 15, 24);
    for signal in [hangup, terminate, cpu_limit] {
        signalled(signal, "--default-signal").exits(128 + signal);
        assert_eq!(folder.read("out.spv"), b"old");
        assert_eq!(folder.sh("ls -A").exits(0).text(), "main.spv\nmap\nmaths.spv\nout.spv\n");
    }
    signalled(hangup, "nohup").exits(0);
    assert!(folder.read("out.spv") == folder.linked());
}

#[test]
fn a_limit_on_file_size_is_an_error_for_every_output() {
    let folder = Folder::new();
    folder.sh("spvld share ma*.spv --zip repro.zip; mkdir opened; touch text").exits(0);
    for line in
        ["link ma*.spv", "as main.spv", "share ma*.spv --zip new.zip", "open repro.zip -d opened", "dis main.spv >text"]
    {
        crate::assert_has(&folder.sh(&format!("ulimit -f 0; spvld {line}")).exits(2).stderr, &["cannot write"]);
    }
    assert_eq!(folder.list(""), ["main.spv", "maths.spv", "opened", "repro.zip", "text"]);
    assert!(folder.list("opened").is_empty());
}

#[test]
fn a_map_takes_the_place_of_no_other_file() {
    let folder = Folder::new();
    folder.write("old", "old");
    folder.sh("ln old hard; ln -s old soft; ln -s new dangling; ln -s . here").exits(0);
    let before = (folder.list(""), folder.read("main.spv"));
    let new = ["-o new --map new", "-o new --map ./here/new", "-o dangling --map new", "--map out.spv"];
    let old = ["-o old --map soft", "-o hard --map old", "--map main.spv"];
    let streams = ["-o - --map -", "-o - --map /dev/stdout", "-o - --map old >>old"];
    for words in [&new[..], &old, &streams].concat() {
        let output = folder.sh(&format!("spvld link main.spv maths.spv {words}")).exits(2);
        crate::assert_has(&output.stderr, &["is the same file as"]);
    }
    assert!((folder.list(""), folder.read("main.spv")) == before && folder.read("old") == b"old");
    folder.sh("spvld link main.spv maths.spv -o /dev/null --map /dev/null").exits(0);
    assert!(folder.sh("spvld link main.spv maths.spv --map -").exits(0).json()["entry_points"].is_array());
}

#[test]
fn an_output_keeps_its_symbolic_link_and_its_permissions() {
    let folder = Folder::new();
    folder.write("real/old.spv", "old");
    folder.sh("chmod 640 real/old.spv; ln -s real/old.spv a; ln -s new.spv real/b").exits(0);
    let modes = folder.sh("umask 022; for out in a real/b; do spvld link ma*.spv -o $out && test -L $out && ls -lL $out | cut -c-10; done");
    assert_eq!(modes.exits(0).text(), "-rw-r-----\n-rw-r--r--\n");
    assert!(folder.read("real/old.spv") == folder.linked() && folder.read("real/new.spv") == folder.linked());
}

#[test]
fn pipes_and_open_descriptors_are_written_in_place() {
    let folder = Folder::new();
    let linked = folder.linked();
    assert!(
        folder.sh("mkfifo pipe; cat pipe & spvld link ma*.spv -o pipe; wait; test -p pipe").exits(0).stdout == linked
    );
    assert!(folder.sh("spvld link main.spv <(cat maths.spv) -o /dev/stdout").exits(0).stdout == linked);
    folder.sh("echo old > log; spvld link ma*.spv -o /dev/stdout >> log").exits(0);
    assert!(folder.read("log") == [b"old\n", &linked[..]].concat());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("long.spvasm", "OpNop\n".repeat(100_000));
    let output = folder.sh("spvld dis long.spvasm | head -n 1").exits(0);
    assert_eq!((output.text().as_str(), output.stderr.as_str()), ("; SPIR-V\n", ""));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.spv")).unwrap().set_len(5 << 30).unwrap();
    crate::assert_has(&folder.sh("spvld link huge.spv").exits(1).stderr, &["huge.spv is past the limit"]);
}
