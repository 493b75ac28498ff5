//! Replays the fuzz targets on their past findings, and on the samples of each input form.

#[path = "../fuzz/src/exercise.rs"]
mod exercise;

use spvld_tests::{data, files_in, read};

#[test]
fn findings_stay_mended() {
    let paths = ["fuzz", "forms"].into_iter().flat_map(|folder| files_in(data(folder)));
    for path in paths {
        println!("{}", path.display());
        for target in [exercise::binary, exercise::assembly, exercise::forms, exercise::share] {
            target(&read(&path));
        }
    }
}
