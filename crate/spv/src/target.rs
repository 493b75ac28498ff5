//! SPIR-V versions, and the environments that `--target-env` names.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    pub const V1_0: Self = Self::new(1, 0);
    pub const V1_2: Self = Self::new(1, 2);
    pub const V1_3: Self = Self::new(1, 3);
    pub const V1_4: Self = Self::new(1, 4);
    pub const V1_5: Self = Self::new(1, 5);
    pub const V1_6: Self = Self::new(1, 6);
    pub const LATEST: Self = Self::V1_6;

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    pub const fn from_word(word: u32) -> Self {
        Self::new((word >> 16) as u8, (word >> 8) as u8)
    }

    pub const fn to_word(self) -> u32 {
        (self.major as u32) << 16 | (self.minor as u32) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Universal,
    Vulkan,
    OpenCl,
    OpenGl,
}

/// A client API with the newest SPIR-V that it takes. The names are those of SPIRV-Tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetEnv {
    pub name: &'static str,
    pub api: Api,
    pub version: Version,
}

const fn env(name: &'static str, api: Api, minor: u8) -> TargetEnv {
    TargetEnv { name, api, version: Version::new(1, minor) }
}

impl TargetEnv {
    pub const ALL: &[Self] = &[
        env("vulkan1.0", Api::Vulkan, 0),
        env("vulkan1.1", Api::Vulkan, 3),
        env("vulkan1.1spv1.4", Api::Vulkan, 4),
        env("vulkan1.2", Api::Vulkan, 5),
        env("vulkan1.3", Api::Vulkan, 6),
        env("vulkan1.4", Api::Vulkan, 6),
        env("spv1.0", Api::Universal, 0),
        env("spv1.1", Api::Universal, 1),
        env("spv1.2", Api::Universal, 2),
        env("spv1.3", Api::Universal, 3),
        env("spv1.4", Api::Universal, 4),
        env("spv1.5", Api::Universal, 5),
        env("spv1.6", Api::Universal, 6),
        env("opencl1.2", Api::OpenCl, 0),
        env("opencl1.2embedded", Api::OpenCl, 0),
        env("opencl2.0", Api::OpenCl, 0),
        env("opencl2.0embedded", Api::OpenCl, 0),
        env("opencl2.1", Api::OpenCl, 0),
        env("opencl2.1embedded", Api::OpenCl, 0),
        env("opencl2.2", Api::OpenCl, 2),
        env("opencl2.2embedded", Api::OpenCl, 2),
        env("opengl4.0", Api::OpenGl, 0),
        env("opengl4.1", Api::OpenGl, 0),
        env("opengl4.2", Api::OpenGl, 0),
        env("opengl4.3", Api::OpenGl, 0),
        env("opengl4.5", Api::OpenGl, 0),
    ];
}

impl FromStr for TargetEnv {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|env| env.name == name).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|env| env.name).collect();
            format!("unknown environment `{name}`; use one of {}", known.join(", "))
        })
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
