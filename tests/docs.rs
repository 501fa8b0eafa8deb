//! The manual shows only code that is compiled and run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CODE: [&str; 6] = ["c", "cpp", "cmake", "java", "python", "rust"];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "samples/README.md"].map(PathBuf::from);
    let paths = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain(others);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The text outside fenced blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// The anchor of each heading, as GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn each_block_of_code_is_an_excerpt_of_the_file_named_above_it() {
    let mut excerpts = 0;
    for (path, page) in pages() {
        let parts: Vec<_> = page.split("```").collect();
        for [before, block] in parts.as_chunks().0 {
            let (language, code) = block.split_once('\n').unwrap();
            if CODE.contains(&language) {
                let source =
                    before.lines().last().and_then(|line| line.strip_prefix("<!-- from ")?.strip_suffix(" -->"));
                let source = source.unwrap_or_else(|| panic!("{path:?} does not say where this is from:\n{code}"));
                let has_it = without_spaces(&fs::read_to_string(source).unwrap()).contains(&without_spaces(code));
                assert!(has_it, "{path:?} shows this, which is not in {source}:\n{code}");
                excerpts += 1;
            }
        }
    }
    assert!(excerpts > 10);
}

/// Whether `line` is what the manual has `shown`, in which `…` stands for any text.
fn is_shown_as(line: &str, shown: &str) -> bool {
    let pieces: Vec<_> = shown.split('…').map(regex::escape).collect();
    regex::Regex::new(&format!("^{}$", pieces.join(".*"))).unwrap().is_match(line)
}

/// Each page starts afresh, with the samples, and with their table as `logs` too. Commands for a bucket are left out,
/// and those that build are run by the scripts in `.ci`.
#[test]
fn each_command_runs_and_prints_what_is_shown() {
    let mut scripts = 0;
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        let run = |script: &str| {
            let script = format!("pqskip() {{ \"$PQSKIP\" \"$@\"; }}; exec 2>&1; {script}");
            let mut shell = Command::new("bash");
            shell.args(["-ec", &script]).current_dir(&folder).env("TZ", "UTC").env("ROOT", env!("CARGO_MANIFEST_DIR"));
            let output = shell.env("PQSKIP", env!("CARGO_BIN_EXE_pqskip")).output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{path:?}: {script}\n{printed}");
            printed
        };
        run(r#"mkdir samples; cp -r "$ROOT"/samples/{logs.parquet,table} samples; cp -r samples/table logs"#);

        let mut printed: Option<String> = None;
        for [between, block] in page.split("```").collect::<Vec<_>>().as_chunks().0 {
            let (language, text) = block.split_once('\n').unwrap();
            let script = text.replace("cargo run -q --", "pqskip").replace("cargo test", "");
            if let Some(printed) = printed.take().filter(|_| language == "text" && between.trim().is_empty()) {
                let is_printed = |shown: &str| printed.lines().any(|line| is_shown_as(line, shown));
                assert!(text.lines().all(is_printed), "{path:?} shows\n{text}but it printed\n{printed}");
            } else if language == "sh"
                && script.lines().any(|line| line.starts_with("pqskip "))
                && !text.contains("://")
            {
                printed = Some(run(&script));
                scripts += 1;
            }
        }
    }
    assert!(scripts > 5);
}

#[test]
fn each_link_within_the_project_leads_somewhere() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose = prose(&page);
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap_or(Path::new("")).join(file) };
            let has = |anchor: &str| anchors(&fs::read_to_string(&target).unwrap()).iter().any(|name| name == anchor);
            if !(target.exists() && anchor.is_none_or(has)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = fs::read_to_string("README.md").unwrap();
    let paths = pages().into_iter().map(|(path, _)| path).filter(|path| path.starts_with("docs"));
    let unlinked: Vec<_> = paths.filter(|path| !readme.contains(&format!("]({})", path.display()))).collect();
    assert!(unlinked.is_empty(), "{unlinked:?}");
}
