//! The answers behind the page's views hold for every real link, and for damaged inputs.

use spvld_inspect::{Bench, Fate, FoldLevel, Folding, IdFilter, Inspection, Row, Spot, Style};
use spvld_tests::{data, read, sets};

const STYLE: Style = Style { names: true, constants: true, words: true };

fn bench_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>, flags: &[&str]) -> Bench {
    let mut bench = Bench::new(|| 0.0);
    let handles: Vec<_> = files.into_iter().map(|(name, bytes)| bench.load(name, bytes)).collect();
    bench.link(&handles, handles.len(), &flags.iter().map(ToString::to_string).collect::<Vec<_>>());
    bench
}

fn for_each_link(mut check: impl FnMut(&str, &Inspection)) {
    for set in sets() {
        for flags in [&[][..], &["--strip-debug"], &["--create-library"]] {
            let bench = bench_of(set.objects.iter().map(|input| (input.name.as_str(), &input.bytes[..])), flags);
            check(&format!("{} {flags:?}", set.name), bench.current());
        }
    }
}

fn rows(of: &Inspection, object: Option<usize>, folding: &Folding) -> Vec<Row> {
    of.rows(object, folding, STYLE, 0, usize::MAX).rows
}

fn at(object: Option<usize>, offset: usize) -> Spot {
    Spot { object, offset: Some(offset), ..Spot::default() }
}

fn opcode(of: &Inspection, spot: Spot) -> u16 {
    of.object(spot.object).unwrap().module.inst_at(spot.offset.unwrap()).opcode()
}

#[test]
fn the_layout_accounts_for_every_byte() {
    for_each_link(|name, link| {
        let layout = link.layout();
        let totals = layout.totals;
        assert_eq!(totals.kept + totals.merged + totals.dropped, layout.input_bytes, "{name}");
        let added: usize = layout.sections.iter().map(|section| section.added).sum();
        assert_eq!(totals.written + added, link.linked().unwrap().bytes().len(), "{name}");
    });
}

#[test]
fn lanes_hold_every_input_once_and_the_chosen_one_alone() {
    let text = |index: usize| format!("OpCapability Shader\nOpMemoryModel Logical GLSL450\n%s = OpString \"{index}\"");
    for count in [0, 1, 7, 100] {
        let texts: Vec<_> = (0..count).map(text).collect();
        let bench = bench_of(texts.iter().map(|text| ("part.spvasm", text.as_bytes())), &[]);
        for (room, apart) in [(0, 0), (7, 3), (18, 0), (18, 42), (18, 99)] {
            let picture = bench.current().picture(room, Some(apart));
            let lanes = &picture.lanes;
            assert!(lanes.iter().flat_map(|lane| lane.first..=lane.last).eq(0..count));
            assert!(if count <= room { lanes.len() == count } else { lanes.len() <= room.max(3) });
            assert_eq!(lanes.iter().any(|lane| (lane.first, lane.last) == (apart, apart)), apart < count);
            let shares = lanes.iter().flat_map(|lane| &lane.shares);
            let bytes: usize = shares.map(|share| share.kept + share.merged + share.dropped).sum();
            assert_eq!((bytes, lanes.iter().map(|lane| lane.bytes).sum()), (picture.input_bytes, picture.input_bytes));
        }
    }
}

#[test]
fn what_is_kept_or_merged_is_in_the_output_and_what_is_dropped_is_not() {
    for_each_link(|name, link| {
        for object in (0..link.linked_count()).map(Some) {
            for row in rows(link, object, &Folding::default()).iter().filter(|row| row.fate.is_some()) {
                let focus = link.focus(at(object, row.offset)).unwrap();
                let place = format!("{name}, input {object:?}, word {}", row.offset);
                match (row.fate.unwrap(), focus.output) {
                    (Fate::Kept, Some(output)) => {
                        assert_eq!(link.focus(output).unwrap().source, Some(focus.at), "{place}")
                    }
                    (Fate::Kept, None) => panic!("{place} is kept, but not in the output"),
                    (Fate::Merged, Some(output)) if focus.at.id.is_none() => {
                        assert_eq!(opcode(link, output), opcode(link, focus.at), "{place}")
                    }
                    (Fate::Merged, _) => assert!(!focus.explanation.is_empty(), "{place}"),
                    (Fate::Dropped, output) => assert_eq!(output, None, "{place}"),
                }
            }
        }
    });
}

#[test]
fn rows_show_each_word_once_in_order() {
    for_each_link(|name, link| {
        let words = link.linked().unwrap().words();
        for row in rows(link, None, &Folding::default()) {
            for (index, word) in row.words.iter().enumerate() {
                assert_eq!(
                    (word.offset, &word.hex),
                    (row.offset + index, &format!("{:08x}", words[word.offset])),
                    "{name}"
                );
            }
            assert_eq!(row.words.is_empty(), row.heading.is_some(), "{name}");
        }
    });
}

#[test]
fn every_row_can_be_revealed_under_every_folding() {
    let set = sets().into_iter().find(|set| set.name == "glsl-chain-g").unwrap();
    let bench = bench_of(set.objects.iter().map(|input| (input.name.as_str(), &input.bytes[..])), &[]);
    let link = bench.current();
    let all = rows(link, None, &Folding::default());
    for level in [FoldLevel::Blocks, FoldLevel::Functions, FoldLevel::Sections] {
        let folding = Folding { level, toggled: vec![] };
        assert!(rows(link, None, &folding).len() < all.len());
        for offset in all.iter().map(|row| row.offset) {
            let revealed = link.reveal(None, &folding, offset);
            let opened = Folding { level, toggled: revealed.toggled.unwrap_or_default() };
            let row = &link.rows(None, &opened, STYLE, revealed.row, 1).rows[0];
            assert_eq!((row.offset, row.heading), (offset, None));
        }
    }
}

#[test]
fn structs_that_differ_in_a_name_are_listed_as_kept_apart() {
    let files = ["a", "b"].map(|name| read(data(format!("cases/struct-names/{name}.spvasm"))));
    let bench = bench_of([("a", &files[0][..]), ("b", &files[1][..])], &[]);
    let apart = bench.current().ids(IdFilter::Apart, "struct", 0, 10).rows;
    assert_eq!(apart.len(), 2);
    let reason = apart[0].reason.as_ref().unwrap();
    assert!(reason.contains("Clock") && reason.contains("Fog"), "{reason}");
}

#[test]
fn the_last_good_link_outlives_an_error_but_not_other_files() {
    let good = read(data("cases/struct-names/a.spvasm"));
    let mut bench = bench_of([("a", &good[..])], &[]);
    for (name, keeps_output) in [("a", true), ("b", false)] {
        let broken = bench.load(name, b"OpCapability Shadr");
        let summary = bench.link(&[broken], 1, &[]);
        assert_eq!((summary.ok, summary.output.is_some()), (false, keeps_output));
    }
}

#[test]
fn a_module_cut_off_anywhere_answers_every_question() {
    let whole = read(data("forms/expected.spv"));
    for length in (0..whole.len()).step_by(6) {
        let bench = bench_of([("cut.spv", &whole[..length])], &[]);
        let cut = bench.current();
        let words = cut.object(Some(0)).unwrap().module.words().len();
        let shown: usize = rows(cut, Some(0), &Folding::default()).iter().map(|row| row.words.len()).sum();
        assert_eq!(shown, words, "cut at {length}");
        for offset in 0..words + 2 {
            assert_eq!(cut.focus(at(Some(0), offset)).is_some(), offset < words, "cut at {length}, word {offset}");
            cut.dependencies(at(Some(0), offset));
        }
        assert_eq!(cut.search(Some(0), "@0", -1).total, words.min(1));
        assert_eq!(cut.layout().input_bytes, words * 4);
        assert_eq!(cut.symbol_graph(7).nodes.len(), 1);
    }
}

#[test]
fn a_long_list_of_a_symbols_users_counts_the_rest() {
    let mut text = String::from(
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
        OpDecorate %get LinkageAttributes \"get\" Import
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%get = OpFunction %void None %fn\nOpFunctionEnd\n",
    );
    for n in 0..11 {
        text += &format!("%user{n} = OpFunction %void None %fn\n%top{n} = OpLabel\n");
        text += &format!("%call{n} = OpFunctionCall %void %get\nOpReturn\nOpFunctionEnd\n");
    }
    let bench = bench_of([("users.spvasm", text.as_bytes())], &[]);
    let users = &bench.current().symbols("", 0, 1).rows[0].users;
    assert_eq!(users[7..], ["%user7", "and 3 more"]);
    assert_eq!(spvld_inspect::Report::of_link(bench.current()).symbols[0].users.len(), 11);
}
