//! Builds C programs against the shared library, and runs them under valgrind.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, io};

use tempfile::TempDir;

use crate::in_project;

/// Without valgrind the programs run plain, unless `CI` is set.
static HAS_VALGRIND: LazyLock<bool> = LazyLock::new(|| {
    let found = Command::new("valgrind").arg("--version").output().is_ok();
    if !found {
        assert!(env::var_os("CI").is_none(), "CI requires valgrind");
        // Written directly, since the test harness hides what `eprintln!` prints.
        io::stderr().write_all(b"valgrind is not installed: the C tests run without it\n").unwrap();
    }
    found
});

pub(crate) fn shared_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("libpqskip.so")
}

/// What a command that must succeed prints.
pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// A folder for programs and generated sources, with the library under its SONAME.
pub(crate) struct Workshop(TempDir);

impl Workshop {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        symlink(shared_library(), folder.path().join("libpqskip.so.1")).unwrap();
        Self(folder)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Builds `source` with the `pqskip.h` that lies in `include`.
    pub(crate) fn build(&self, source: &Path, include: &str) -> PathBuf {
        let (folder, target) = (self.0.path(), env!("PQSKIP_TARGET"));
        let program = folder.join(source.file_stem().unwrap());
        let compiler = cc::Build::new().target(target).host(target).opt_level(0).cargo_metadata(false).get_compiler();
        let mut compile = compiler.to_command();
        compile.args(["-std=c99", "-gdwarf-4", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread"]);
        compile.arg("-I").arg(in_project(include)).arg("-I").arg(folder).arg(source).arg("-o").arg(&program);
        output_of(compile.arg(folder.join("libpqskip.so.1")).arg(format!("-Wl,-rpath,{}", folder.display())));
        program
    }

    /// Builds a program, runs it from the project's root, and gives what it prints. Any leak or memory error fails.
    pub(crate) fn run(&self, source: &Path, include: &str, arguments: &[&str]) -> String {
        let program = self.build(source, include);
        let mut command = Command::new(if *HAS_VALGRIND { Path::new("valgrind") } else { &program });
        if *HAS_VALGRIND {
            command.args(["--quiet", "--error-exitcode=99", "--leak-check=full", "--errors-for-leak-kinds=all"]);
            command.arg(&program);
        }
        output_of(command.args(arguments).current_dir(in_project("")))
    }
}
