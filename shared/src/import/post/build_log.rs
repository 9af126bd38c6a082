//! The lines of a post that an OpenCL compiler printed.

use crate::catalogue::bad_releases::is_symptom;

/// The first errors are the telling ones.
const MOST_LINES: usize = 8;

/// What OpenCL's compilers call the source that they were given.
#[rustfmt::skip]
const KERNEL_SOURCES: [&str; 10] = [
    ".cl:", ".clh:", "program_source:", ".cl\", line", ".cl(", "<kernel>:", "<program source>:", "<source>:",
    "CompileSource:", "CompileCLSource:",
];
/// Errors in these are the host compiler's.
const HOST_SOURCES: [&str; 8] = [".c:", ".cc:", ".cpp:", ".cxx:", ".hpp:", ".rs:", ".cu:", ".py:"];
const HEADINGS: [&str; 6] =
    ["program build log:", "Program build log:", "Build log:", "Build Log:", "BUILD LOG:", "build log gave"];

/// Only OpenCL's compilers say these, and they name no place in the source.
#[rustfmt::skip]
const PLACELESS_ERRORS: [&str; 14] = [
    "CVMS_ERROR_COMPILER_FAILURE", "midlevel compiler failed build", "can only be declared in the outermost scope of a kernel", "Compile Server Error",
    "unsupported call to function",
    "Double type is not supported", "Double precision not supported on this device", "cvms_element_build_from_source",
    "SC failed. No reason given", "unsupported initializer for address space", "error: Compiler frontend failed",
    "Frontend phase failed compilation", "Final linking of kernel", "No kernels or only kernel prototypes found",
];
/// Lines that say why a build failed, though they do not look like a compiler's error.
#[rustfmt::skip]
const TELLING_LINES: [&str; 7] = [
    "ptxas ", "unsupported OpenCL extension", "unknown OpenCL extension", "implicit declaration of function",
    "Error in processing command line", "Unresolved extern function", "undefined hidden symbol",
];

#[derive(Default)]
pub struct BuildLog {
    lines: Vec<String>,
    /// An earlier line was an OpenCL compiler's, or the heading of its log.
    has_begun: bool,
    /// The last line was an error that goes on in the next.
    is_error_open: bool,
    /// Something shows that a kernel did not compile.
    pub has_failed: bool,
}

impl BuildLog {
    /// Returns whether the line is a compiler's, and no more than that.
    pub fn take(&mut self, text: &str, names_call: bool) -> bool {
        let was_error_open = std::mem::take(&mut self.is_error_open);
        if was_error_open && let Some(last) = self.lines.last_mut() {
            *last = format!("{last} {text}");
            return true;
        }
        self.look_for_heading(text);
        let text = after_heading(text);
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let is_placed = is_compiler_error(text);
        let is_of_amds_linker = self.has_begun && text.starts_with("Error: Kernel ");
        let is_from_kernel =
            has(&PLACELESS_ERRORS) || is_of_amds_linker || (is_placed && (self.has_begun || has(&["cl_khr_"])));
        let may_be_from_kernel = is_placed || (has(&TELLING_LINES) && !has(&HOST_SOURCES)) || is_symptom(text);
        if !is_from_kernel && (names_call || !may_be_from_kernel) {
            return false;
        }
        self.has_failed |= is_from_kernel;
        if self.lines.len() < MOST_LINES {
            self.lines.push(without_lead(text).into());
            self.is_error_open = is_placed && text.ends_with("error:");
        }
        !names_call
    }

    pub fn look_for_heading(&mut self, text: &str) {
        self.has_begun |= KERNEL_SOURCES.iter().chain(&HEADINGS).any(|words| text.contains(words));
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }
}

/// A log may start on the line of its heading, after the program's own prefix.
fn after_heading(text: &str) -> &str {
    let heading = HEADINGS.iter().find(|heading| text.contains(*heading));
    heading.and_then(|heading| text.split_once(heading)).map_or(text, |(_, log)| log.trim_start())
}

/// A title or a sentence may have words of its own before the place that the compiler names.
fn without_lead(text: &str) -> &str {
    let Some((before_error, _)) = text.split_once(" error: ") else { return text };
    let place = KERNEL_SOURCES.iter().filter_map(|source| before_error.find(source)).min();
    place.and_then(|at| text[..at].rfind(' ')).map_or(text, |space| &text[space + 1..])
}

/// The compiler's words in a person's sentence.
pub fn error_in(sentence: &str) -> Option<&str> {
    let placeless = PLACELESS_ERRORS.into_iter().find(|words| sentence.contains(words));
    placeless.or(is_compiler_error(sentence).then_some(sentence.trim_end_matches([' ', '.', ')'])))
}

/// Whether it is an error of the compiler that builds the program itself.
pub fn is_host_error(text: &str) -> bool {
    let is_of_host = |place: &str| HOST_SOURCES.iter().any(|name| place.contains(name));
    text.split_once(" error: ").is_some_and(|(place, _)| is_of_host(place) && place.split(' ').count() <= 2)
}

fn is_compiler_error(text: &str) -> bool {
    // Vivante's compiler writes `(12:0) : error : `.
    if text.starts_with('(') && text.contains(") : error : ") {
        return true;
    }
    let Some((place, rest)) = text.split_once("error:") else { return false };
    let ends_with_line_number = place.trim_end_matches("fatal ").trim_end_matches("catastrophic ");
    let has_place = ends_with_line_number.trim_end_matches([' ', ':', ')']).ends_with(|c: char| c.is_ascii_digit())
        && ends_with_line_number.trim_end().ends_with(':');
    // PoCL puts the place after the word.
    let place_follows = rest.split_whitespace().next().is_some_and(|word| word.contains(".cl:"));
    (has_place || place_follows || place.is_empty() || place.ends_with(">: "))
        && !HOST_SOURCES.iter().any(|name| place.contains(name))
}

/// Linux's own kernel is built and compiled too, so these name OpenCL or one of its files.
pub fn says_build_failed(text: &str) -> bool {
    #[rustfmt::skip]
    const PHRASES: [&str; 14] = [
        "could not build program",
        "cl program that fails to build", "cl kernel fails to build", "cl kernel fails to compile", "failed to build program", "failed to compile program", "failed to build opencl kernel",
        "failed to build opencl program", "failed to compile opencl kernel", "failed to compile opencl program",
        "opencl kernel build fail", "opencl kernel compilation fail", "compilation of opencl program", ".cl build failed",
    ];
    // Only a program's own source includes the headers in `CL/`.
    if !["ail", "rror", "ould"].iter().any(|letters| text.contains(letters)) || text.contains(" CL/") {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    PHRASES.iter().any(|phrase| lower.contains(phrase))
}

/// The errors above such a sentence are from before its writer's fix.
pub fn says_it_builds_now(sentence: &str) -> bool {
    let lower = sentence.to_ascii_lowercase();
    ["now it compiles", "now it builds", "it compiles now", "it builds now"].iter().any(|words| lower.contains(words))
}
