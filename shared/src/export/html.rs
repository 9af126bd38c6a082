//! A comparison as a plain page, with no script.

use super::wording::{cell_text, headline, summaries};
use crate::compare::{Comparison, Content, Filter, Heading, Row, RowKind};
use crate::display::printable;

const HEAD: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
    <title>OpenCL comparison</title>\n";

/// `notice` is a line for the top of the page.
pub fn html(comparison: &Comparison, filter: &Filter, notice: Option<&str>) -> String {
    let mut out = format!("{HEAD}<style>\n{}</style>\n<main>\n<h1>OpenCL comparison</h1>\n", include_str!("page.css"));
    for line in notice.into_iter().chain([headline(comparison, filter).as_str()]) {
        out += &format!("<p>{}</p>\n", escape(line));
    }
    for (title, lines) in summaries(comparison) {
        let items = lines.iter().map(|(label, text)| format!("<li>{label}: {}</li>\n", escape(text)));
        out += &format!("<h2>{}</h2>\n<ul>\n{}</ul>\n", escape(&title), items.collect::<String>());
    }
    let headings: String = comparison.headings.iter().map(heading).collect();
    out += &format!("<table>\n<thead><tr><th scope=\"col\">Property</th>{headings}</tr></thead>\n");
    for (title, rows) in comparison.shown(filter) {
        let span = comparison.headings.len() + 1;
        out += &format!("<tbody>\n<tr><th scope=\"rowgroup\" colspan=\"{span}\">{title}</th></tr>\n");
        out.extend(rows.into_iter().map(row));
        out += "</tbody>\n";
    }
    out + "</table>\n</main>\n</html>\n"
}

fn heading(heading: &Heading) -> String {
    let role = if heading.is_baseline { "<small>baseline</small>" } else { "" };
    format!("<th scope=\"col\">{}{role}</th>", escape(&heading.label()))
}

fn row(row: &Row) -> String {
    let label = match row.docs() {
        Some(docs) => format!("<a href=\"{}\" rel=\"noreferrer\">{}</a>", escape(&docs.url), escape(&row.label)),
        None => escape(&row.full_label()),
    };
    let detail = match row.kind {
        RowKind::Property(key) => format!("<small>{key}</small>"),
        RowKind::Extension if row.docs().is_none() => "<small>no document is known</small>".into(),
        _ => String::new(),
    };
    let cells = row.cells.iter().map(|cell| {
        let class = match cell.content {
            _ if cell.differs => " class=\"differs\"",
            Content::NotOffered | Content::NotRecorded | Content::Absent => " class=\"blank\"",
            _ => "",
        };
        let exact = cell.exact.as_ref().map(|exact| format!(" title=\"{}\"", escape(exact))).unwrap_or_default();
        format!("<td{class}{exact}>{}</td>", escape(&cell_text(row, cell)))
    });
    format!("<tr><th scope=\"row\">{label}{detail}</th>{}</tr>\n", cells.collect::<String>())
}

fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}
