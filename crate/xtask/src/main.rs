mod grammar;

fn main() -> anyhow::Result<()> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::fs::write(root.join(grammar::TABLES), grammar::generate(&root.join("../shared/grammar"))?)?;
    Ok(())
}
