//! Which kernel runs.

use std::ffi::OsStr;
use std::sync::LazyLock;
use std::{env, fmt};

use crate::Result;
use crate::error::error;

/// The instruction sets that have a kernel, slowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Isa {
    Portable,
    Neon,
    /// With BMI1, BMI2 and POPCNT.
    Avx2,
    /// The F, DQ, BW and VL parts, and all that `Avx2` has.
    Avx512,
}

impl Isa {
    pub(crate) const ALL: [Self; 4] = [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// The kernel for this instruction set, if this CPU has it.
    pub(crate) fn kernel(self) -> Option<Kernel> {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;

        let present = match self {
            Self::Portable => true,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                Self::Avx2.kernel().is_some()
                    && has!("avx512f")
                    && has!("avx512dq")
                    && has!("avx512bw")
                    && has!("avx512vl")
            }
            _ => false,
        };
        present.then_some(Kernel(self))
    }
}

/// The SIMD code that this process runs. Holding one proves that the CPU has its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Isa);

impl Kernel {
    pub(crate) const PORTABLE: Self = Self(Isa::Portable);

    /// The kernel that the environment variable `PQSKIP_KERNEL` names or, without it, the fastest that the CPU has.
    ///
    /// The variable is read once. If it names no kernel, or one that the CPU lacks, this fails, and so does every
    /// call that makes a filter.
    pub fn active() -> Result<Self> {
        static ACTIVE: LazyLock<Result<Kernel>> =
            LazyLock::new(|| Kernel::choose(&env::var_os("PQSKIP_KERNEL").unwrap_or_default()));
        ACTIVE.clone()
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    #[inline]
    pub(crate) fn isa(self) -> Isa {
        self.0
    }

    pub(super) fn choose(name: &OsStr) -> Result<Self> {
        if name.is_empty() {
            return Ok(Isa::ALL.into_iter().rev().find_map(Isa::kernel).unwrap_or(Self::PORTABLE));
        }
        let isa = Isa::ALL.into_iter().find(|isa| name == isa.name());
        let known = Isa::ALL.map(Isa::name).join(", ");
        let isa = isa.ok_or_else(|| error!(InvalidArgument, "PQSKIP_KERNEL is {name:?}, not one of {known}"))?;
        isa.kernel().ok_or_else(|| error!(Unsupported, "PQSKIP_KERNEL is {name:?}, which this CPU cannot run"))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
