//! Builds each program in `c_tests/` against the shared library, and runs it under valgrind.
//!
//! `PQSKIP_C_TEST=name` picks one. Without valgrind they run plain, unless `CI` is set.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
}

fn compile(source: &Path, folder: &Path) -> PathBuf {
    let target = env!("PQSKIP_TARGET");
    let program = folder.join(source.file_stem().unwrap());
    let compiler = cc::Build::new().target(target).host(target).opt_level(0).cargo_metadata(false).get_compiler();
    let mut command = compiler.to_command();
    command.args(["-std=c99", "-gdwarf-4", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread"]);
    command.arg("-I").arg(Path::new(ROOT).join("include")).arg(source).arg("-o").arg(&program);
    succeed(command.arg(folder.join("libpqskip.so.1")).arg(format!("-Wl,-rpath,{}", folder.display())));
    program
}

fn has_valgrind() -> bool {
    let found = Command::new("valgrind").arg("--version").output().is_ok();
    if !found {
        assert!(env::var_os("CI").is_none(), "CI requires valgrind");
        // Written directly, since the test harness hides what `eprintln!` prints.
        writeln!(io::stderr(), "valgrind is not installed: the C tests run without it").unwrap();
    }
    found
}

#[test]
fn every_c_program_passes() {
    let folder = tempfile::tempdir().unwrap();
    let library = env::current_exe().unwrap().with_file_name("libpqskip.so");
    symlink(library, folder.path().join("libpqskip.so.1")).unwrap();

    let only = env::var_os("PQSKIP_C_TEST");
    let mut sources: Vec<_> =
        fs::read_dir(Path::new(ROOT).join("c_tests")).unwrap().map(|e| e.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    sources.retain(|path| only.is_none() || path.file_stem() == only.as_deref());
    assert!(!sources.is_empty());

    let valgrind = has_valgrind();
    for source in sources {
        let program = compile(&source, folder.path());
        let mut command = Command::new(if valgrind { Path::new("valgrind") } else { &program });
        if valgrind {
            command.args(["--quiet", "--error-exitcode=99", "--leak-check=full", "--errors-for-leak-kinds=all"]);
            command.arg(&program);
        }
        succeed(command.current_dir(ROOT));
    }
}
