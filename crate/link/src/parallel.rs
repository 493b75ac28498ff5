//! Several cores natively; one in WebAssembly, or where no thread can start. A single item is never worth a thread.

/// Whether rayon can be used, and is of use. Left to itself, it panics if its threads cannot start.
#[cfg(not(target_family = "wasm"))]
fn has_threads() -> bool {
    use std::{error::Error, sync::LazyLock};
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| match rayon::ThreadPoolBuilder::new().build_global() {
        Err(error) if error.source().is_some() => false,
        // The host may have tried first, and rayon has no other way to tell whether that failed.
        _ => std::panic::catch_unwind(rayon::current_num_threads).is_ok(),
    });
    (rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL) && rayon::current_num_threads() > 1
}

pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(not(target_family = "wasm"))]
    if items.len() > 1 && has_threads() {
        use rayon::prelude::*;
        return items.into_par_iter().map(work).collect();
    }
    items.into_iter().map(work).collect()
}

/// Runs both, side by side if `is_large`.
pub fn both<A: Send, B: Send>(is_large: bool, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    match is_large {
        #[cfg(not(target_family = "wasm"))]
        true if has_threads() => rayon::join(a, b),
        _ => (a(), b()),
    }
}

/// Runs `consume` on the items, while another thread makes the next few.
pub fn ahead<T: Send, R>(
    mut items: impl ExactSizeIterator<Item = T> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    #[cfg(not(target_family = "wasm"))]
    let consume = if items.len() > 1 && has_threads() {
        let ((sender, receiver), items) = (std::sync::mpsc::sync_channel(1), &mut items);
        let make = move || items.all(|item| sender.send(item).is_ok());
        let consumed = std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, make) {
            Ok(_) => Ok(consume(&mut receiver.into_iter())),
            Err(_) => Err(consume),
        });
        match consumed {
            Ok(result) => return result,
            Err(consume) => consume,
        }
    } else {
        consume
    };
    consume(&mut items)
}
