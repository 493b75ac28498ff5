//! Both cores natively, one in WebAssembly.

/// Below this many words, waking another thread costs more than it saves.
#[cfg(not(target_family = "wasm"))]
const WORTH_A_THREAD: usize = 1 << 16;

/// Runs `work` on each item with a scratch value. `words` is the size of the whole job.
pub fn for_each<T: Send, S: Default>(items: Vec<T>, words: usize, work: impl Fn(&mut S, T) + Sync + Send) {
    #[cfg(not(target_family = "wasm"))]
    if words >= WORTH_A_THREAD && items.len() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().for_each_init(S::default, work);
    }
    let (mut scratch, _) = (S::default(), words);
    items.into_iter().for_each(|item| work(&mut scratch, item));
}
