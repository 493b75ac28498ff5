//! Several cores natively, one in WebAssembly. A single item is never worth a thread.

pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(not(target_family = "wasm"))]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().map(work).collect();
    }
    items.into_iter().map(work).collect()
}

/// Runs both, side by side if `is_large`.
pub fn both<A: Send, B: Send>(is_large: bool, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    match is_large {
        #[cfg(not(target_family = "wasm"))]
        true => rayon::join(a, b),
        _ => (a(), b()),
    }
}

/// Runs `consume` on the items, while another thread makes the next few.
pub fn ahead<T: Send, R>(
    mut items: impl ExactSizeIterator<Item = T> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    #[cfg(not(target_family = "wasm"))]
    if items.len() > 1 {
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        return std::thread::scope(|scope| {
            scope.spawn(move || items.all(|item| sender.send(item).is_ok()));
            consume(&mut receiver.into_iter())
        });
    }
    consume(&mut items)
}
