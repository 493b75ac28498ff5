//! The linker's table of options as command-line arguments.

use crate::failure::{Failure, Outcome};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use spvld_link::{FLAGS, Options};

/// spirv-link's options for Intel's function variants, with the most values that each takes.
const REFUSED: [(&str, usize); 3] = [("fnvar-targets", 1), ("fnvar-architectures", 1), ("fnvar-capabilities", 0)];

/// spvld always does what this option of spirv-link asks for.
const IMPLIED: &str = "use-highest-version";

/// Each in one piece, as a share link holds them: `--keep=shade`.
#[derive(Clone)]
pub struct LinkFlags(pub Vec<String>);

impl LinkFlags {
    /// With those that the inputs carry, which come first.
    pub fn options(&self, carried: &[String]) -> Outcome<Options> {
        Options::from_args(carried.iter().chain(&self.0)).map_err(Failure::Call)
    }
}

impl clap::Args for LinkFlags {
    fn augment_args(command: Command) -> Command {
        let ours = FLAGS.iter().map(|flag| {
            let arg = Arg::new(flag.name).long(flag.name).help(flag.help).help_heading("Link options");
            let checked = |value: &str| Options::default().set(flag.name, Some(value)).map(|()| value.to_owned());
            match flag.value {
                Some(placeholder) => arg.value_name(placeholder).action(ArgAction::Append).value_parser(checked),
                None => arg.action(ArgAction::SetTrue),
            }
        });
        let refused = REFUSED.map(|(name, values)| Arg::new(name).long(name).num_args(0..=values).hide(true));
        let implied = Arg::new(IMPLIED).long(IMPLIED).action(ArgAction::SetTrue).hide(true);
        command.args(ours).args(refused).arg(implied).args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for LinkFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given = |name| matches.value_source(name) == Some(clap::parser::ValueSource::CommandLine);
        if let Some((name, _)) = REFUSED.iter().find(|(name, _)| is_given(name)) {
            let message = format!(
                "--{name} is not supported: spvld does not link function variants (SPV_INTEL_function_variants)"
            );
            return Err(clap::Error::raw(clap::error::ErrorKind::UnknownArgument, message));
        }
        let mut flags = Vec::new();
        for flag in FLAGS.iter().filter(|flag| is_given(flag.name)) {
            let values = flag.value.and_then(|_| matches.get_many::<String>(flag.name));
            match values {
                Some(values) => flags.extend(values.map(|value| format!("--{}={value}", flag.name))),
                None => flags.push(format!("--{}", flag.name)),
            }
        }
        Ok(Self(flags))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
