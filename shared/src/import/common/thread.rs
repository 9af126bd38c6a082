//! What a page puts around the posts of a thread: their headings, the thread's title, and reactions.

use super::line::has_gap;

/// No heading or title is longer.
const LONGEST: usize = 200;
const TITLE_LABEL: &str = "title:";
const MAIL_SUBJECT: &str = "Subject: ";

/// What follows the writer's name in a post's heading, on GitHub, in `gh`'s output and on forums.
#[rustfmt::skip]
const AFTER_NAME: [&str; 9] = [
    "commented", "replied", "answered", "opened this issue", "opened on", "left a comment", "wrote:", "· comment",
    "(Author) •",
];

/// How people start when they join a thread with a case of their own, or turn to another machine.
#[rustfmt::skip]
const JOINING_PHRASES: [&str; 16] = [
    "same here", "same problem", "same issue", "same error", "same for me", "me too", "+1", "i have the same",
    "i get the same", "i'm having the same", "i am having the same", "i'm getting the same", "i am getting the same",
    "on another computer", "on another machine", "on my other ",
];

/// Whether the line starts another post.
pub fn starts_post(text: &str) -> bool {
    let starts_with = |start: &&str| text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
    heads_post(text) || (!has_gap(text) && JOINING_PHRASES.iter().any(starts_with))
}

/// Whether a page or a tool has put the line above a post.
pub fn heads_post(text: &str) -> bool {
    text.starts_with("author:\t")
        || (text.len() <= LONGEST && (starts_mail(text) || (!has_gap(text) && is_heading(text))))
}

/// A mailbox starts each mail with its sender and a date such as `Thu Aug  7 13:17:21 2025`, spaced in any way.
fn starts_mail(text: &str) -> bool {
    text.starts_with("From ") && text.split_whitespace().nth_back(1).is_some_and(|time| has_shape(time, "00:00:00"))
}

fn is_heading(text: &str) -> bool {
    let (name, rest) = text.split_once(' ').unwrap_or(("", text));
    let is_dated = rest.contains(|c: char| c.is_ascii_digit()) || rest.ends_with("ago") || rest.ends_with("yesterday");
    let is_bare = AFTER_NAME.contains(&rest);
    let names_writer = !["I", "We", "i"].contains(&name) && AFTER_NAME.iter().any(|words| rest.starts_with(words));
    let is_of_bugzilla = name == "Comment" && rest.starts_with(|c: char| c.is_ascii_digit());
    let is_of_forum = name == "Re:" || (matches!(name, "by" | "Post") && rest.contains(" » "));
    // GitHub puts the name on a line of its own, above `on Jan 3, 2024`.
    let is_date = name == "on" && is_month_and_day(rest);
    // Discourse puts a date below the name or, when a page is printed, a date and a time after it.
    let is_of_discourse = is_bare_date(text) || (rest.contains(':') && is_bare_date(rest));
    // An archive in Markdown heads each post with its number, or with its date in any language.
    let is_of_archive = name.starts_with("##") && (rest.split([' ', '(']).any(starts_with_date) || names_a_post(rest));
    let is_of_site = is_date || is_of_discourse || is_of_bugzilla || is_of_forum || is_of_archive;
    is_of_site || is_labelled_writer(text) || (names_writer && (is_dated || is_bare)) || introduces_quoted_mail(text)
}

/// Such as `Comment 3` or `Reply by ann`.
fn names_a_post(heading: &str) -> bool {
    let (noun, rest) = heading.split_once(' ').unwrap_or_default();
    let is_post = ["comment", "post", "reply", "answer"].iter().any(|it| noun.eq_ignore_ascii_case(it));
    let is_numbered = rest.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit());
    is_post && (is_numbered || rest.starts_with("by ") || rest.starts_with("from "))
}

/// Such as `**Author:** ann`. git puts an address after the author of a commit.
fn is_labelled_writer(text: &str) -> bool {
    let (label, name) = text.split_once(':').unwrap_or_default();
    let is_label = ["Author", "Username", "Posted by"].contains(&label.trim_matches(['*', '-', ' ']));
    is_label && name.contains(char::is_alphanumeric) && !name.ends_with('>')
}

pub fn introduces_quoted_mail(text: &str) -> bool {
    text.starts_with("On ") && text.ends_with(" wrote:")
}

/// Such as `2024-05-01`.
fn starts_with_date(word: &str) -> bool {
    word.get(..10).is_some_and(|start| has_shape(start, "0000-00-00"))
}

/// A `0` in the shape stands for any digit.
fn has_shape(word: &str, shape: &str) -> bool {
    word.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).eq(shape.chars())
}

/// Such as `Mar 2024`, `Mar '24` or `March 3, 2024, 4:12pm`.
fn is_bare_date(text: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    let Some((month, numbers)) = text.split_once(' ') else { return false };
    let is_month = month.len() >= 3 && MONTHS.iter().any(|name| name.starts_with(month));
    // A system's log starts its lines with a date too, and has other words after it.
    is_month
        && numbers.contains(|c: char| c.is_ascii_digit())
        && numbers.chars().all(|c| c.is_ascii_digit() || " ,':apm".contains(c))
}

fn is_month_and_day(text: &str) -> bool {
    let mut words = text.split([' ', ',']);
    let is_month = words.next().is_some_and(|month| month.len() == 3 && month.starts_with(char::is_uppercase));
    is_month && words.next().is_some_and(|day| day.parse::<u8>().is_ok())
}

/// Whether it is a thread's title: a first line in Markdown's largest type, one that `gh` or Markdown's front matter
/// labels so, a mail's subject, or words that end in an issue's number.
pub fn is_title(text: &str, line_number: usize) -> bool {
    let is_labelled = (line_number <= 2 && text.starts_with(TITLE_LABEL)) || text.starts_with(MAIL_SUBJECT);
    if is_labelled || (line_number == 1 && text.starts_with("# ")) {
        return true;
    }
    let before_number = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &text[before_number.len()..];
    // Programs number their devices in the same way, but those are few.
    let numbers_a_device =
        ["Platform #", "Device #", "GPU #", "platform #", "device #"].iter().any(|it| before_number.ends_with(it));
    let has_digits_enough = number.len() > 1 || (number.len() == 1 && line_number == 1 && !numbers_a_device);
    let is_issue_number = has_digits_enough && !number.starts_with('0');
    is_issue_number && text.len() <= LONGEST && before_number.ends_with(" #") && !before_number.ends_with("ID #")
}

/// Without the signs that mark it as one.
pub fn words_of_title(title: &str) -> &str {
    match title.strip_prefix(TITLE_LABEL).or(title.strip_prefix(MAIL_SUBJECT)) {
        Some(labelled) => labelled.trim().trim_matches(['"', '\'']).trim(),
        None => title.trim_start_matches(['#', ' ']),
    }
}

/// Whether it is a line such as `👍 1`.
pub fn is_reaction(text: &str) -> bool {
    const REACTIONS: [char; 9] = ['👍', '👎', '😄', '🎉', '😕', '❤', '🚀', '👀', '🙏'];
    let counts_likes = text
        .split_once(' ')
        .is_some_and(|(count, noun)| count.parse::<u32>().is_ok() && matches!(noun, "Like" | "Likes"));
    if text == "All reactions" || counts_likes {
        return true;
    }
    let is_spelled_out = || text.contains("React with") || text.contains("reacted with") || text.ends_with("reactions");
    text.starts_with(REACTIONS) && (!text.contains(|c: char| c.is_ascii_alphabetic()) || is_spelled_out())
}
