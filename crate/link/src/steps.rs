//! What each phase of a link did, and how long it took.

/// Counts milliseconds. The caller supplies it, since WebAssembly has no clock of its own.
pub type Clock = fn() -> f64;

/// One phase of a link.
#[derive(Clone, Debug)]
pub struct Step {
    pub name: &'static str,
    /// What it did to these inputs.
    pub summary: String,
    /// 0 unless the linker was given a clock.
    pub milliseconds: f64,
}

/// What a phase gives the next, with its account of itself.
pub struct Done<T> {
    pub value: T,
    pub summary: String,
}

pub struct Steps {
    clock: Clock,
    since: f64,
    done: Vec<Step>,
}

impl Steps {
    pub fn new(clock: Option<Clock>) -> Self {
        let clock = clock.unwrap_or(|| 0.0);
        Self { clock, since: clock(), done: Vec::new() }
    }

    /// Notes a phase that has just ended.
    pub fn record<T>(&mut self, name: &'static str, Done { value, summary }: Done<T>) -> T {
        let now = (self.clock)();
        self.done.push(Step { name, summary, milliseconds: now - std::mem::replace(&mut self.since, now) });
        value
    }

    pub fn finish(self) -> Vec<Step> {
        self.done
    }
}
