//! The library in a host whose threads could not start. rayon's global pool is set once, so this is a process of its own.

use spvld_link::{Linker, Options};
use spvld_spv::input;
use spvld_tests::{Set, oracle};

#[test]
fn a_link_needs_no_global_pool() {
    let no_threads = rayon::ThreadPoolBuilder::new().spawn_handler(|_| Err(std::io::ErrorKind::WouldBlock.into()));
    assert!(no_threads.build_global().is_err());
    let set = Set::named("glsl-chain-g");
    let linker: Linker = set.objects.iter().flat_map(|object| input::read(&object.name, &object.bytes)).collect();
    // Objects are stripped side by side.
    let linked = linker.link(&Options::from_args(["--strip-debug"]).unwrap()).unwrap();
    let mut bytes = Vec::new();
    linked.write_to(&mut bytes).unwrap();
    oracle::assert_valid(&bytes, &set.env);
}
