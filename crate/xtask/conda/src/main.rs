//! `conda-install PREFIX SPEC...` makes PREFIX hold these conda-forge packages and what they need.

use anyhow::{Context, Result};
use rattler::{install::Installer, package_cache::PackageCache};
use rattler_conda_types::{Channel, ChannelConfig, MatchSpec, ParseStrictness, Subdir};
use rattler_repodata_gateway::Gateway;
use rattler_solve::{SolverImpl, SolverTask, resolvo::Solver};
use rattler_virtual_packages::{VirtualPackageOverrides, VirtualPackages};
use std::path::PathBuf;

#[tokio::main]
async fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let prefix = PathBuf::from(args.next().context("usage: conda-install PREFIX SPEC...")?);
    let specs = args.map(|spec| MatchSpec::from_str(&spec, ParseStrictness::Lenient)).collect::<Result<Vec<_>, _>>()?;
    let cache = prefix.with_file_name("conda-cache");

    let channel = Channel::from_str("conda-forge", &ChannelConfig::default_with_root_dir(prefix.clone()))?;
    let platforms = [Subdir::current().context("conda-forge has nothing for this platform")?, Subdir::NoArch];
    let gateway = Gateway::builder().with_cache_dir(cache.join("index")).finish();
    let index = gateway.query([channel], platforms, specs.clone()).recursive(true).await?;

    let machine = VirtualPackages::detect(&VirtualPackageOverrides::default(), None)?;
    let virtual_packages = machine.into_generic_virtual_packages().collect();
    let solution = Solver.solve(SolverTask { specs, virtual_packages, ..SolverTask::from_iter(&index.repodata) })?;

    let installer = Installer::new().with_package_cache(PackageCache::new(cache.join("packages")));
    installer.install(&prefix, solution.records).await?;
    Ok(())
}
