//! The page's dialogs.

mod link;

use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::controls::{all, button, group, list, paragraph, text};
use crate::browser::network::Address;
use crate::scene::Scene;
use crate::session::{load, remote};
use crate::state::{Action, Devices, Dialog, Dispatch, Edit};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dialog: Dialog,
    pub scene: Scene,
}

#[component]
pub fn Modal(Props { dialog, scene }: &Props) -> Html {
    let (element, field) = (use_node_ref(), use_node_ref());
    use_effect_with(dialog.clone(), {
        let element = element.clone();
        move |_| drop(element.cast::<HtmlDialogElement>().map(|element| element.show_modal()))
    });
    // Closing it through the browser gives the focus back to where it was.
    let close = Callback::from({
        let element = element.clone();
        move |()| element.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close)
    });
    let form = Form { field, close, dispatch: scene.dispatch.clone() };
    let (title, content) = match dialog {
        Dialog::Paste => ("Paste text", paste(&form)),
        Dialog::Rename(devices) => ("Rename this column", rename(&form, devices, scene)),
        Dialog::Fetch(addresses) => ("Fetch these reports?", fetch(&form, addresses)),
        Dialog::Copy(text) => ("Copy this text", copy(&form, text)),
        Dialog::Link => ("Make a link", html! { <link::ShareLink scene={scene.clone()} close={form.close.clone()} /> }),
    };
    let (dispatch, closing) = (scene.dispatch.clone(), dialog.clone());
    let onclose = move |_| dispatch.send(Action::Closed(closing.clone()));
    html! { <dialog ref={element} aria-labelledby="dialog-title" {onclose}><h2 id="dialog-title">{ title }</h2>{ content }</dialog> }
}

/// A dialog's one field, and its way out.
struct Form {
    field: NodeRef,
    close: Callback<()>,
    dispatch: Dispatch,
}

impl Form {
    fn draw(&self, parts: Vec<Html>, verb: &'static str, submit: Callback<(Dispatch, String)>) -> Html {
        let (field, close, dispatch) = (self.field.clone(), self.close.clone(), self.dispatch.clone());
        let onsubmit = move |event: SubmitEvent| {
            event.prevent_default();
            close.emit(());
            submit.emit((
                dispatch.clone(),
                field.cast::<HtmlInputElement>().map(|field| field.value()).unwrap_or_default(),
            ));
        };
        let cancel = button("", "Cancel", self.close.reform(drop));
        html! { <form {onsubmit}>{ for parts }<div class="actions">{ cancel }<button class="primary">{ verb }</button></div></form> }
    }
}

fn paste(form: &Form) -> Html {
    let parts = vec![
        paragraph("", "A dump, `clinfo` output, a whole issue thread, a share link, or the addresses of reports."),
        html! { <textarea ref={&form.field} rows="12" required=true spellcheck="false" aria-label="Text to open" /> },
    ];
    form.draw(parts, "Open", Callback::from(|(dispatch, text): (Dispatch, String)| load::paste(&dispatch, &text)))
}

fn rename(form: &Form, devices: &Devices, scene: &Scene) -> Html {
    let label = scene.view.label(devices[0]).unwrap_or_default().to_string();
    let parts = vec![
        html! { <input ref={&form.field} type="text" value={label} maxlength="120" aria-label="Name" /> },
        paragraph("", "Leave it empty to go back to the device's own name."),
    ];
    let devices = devices.clone();
    form.draw(
        parts,
        "Rename",
        Callback::from(move |(dispatch, name): (Dispatch, String)| {
            dispatch.send(Edit::Rename(devices.clone(), name).into())
        }),
    )
}

fn fetch(form: &Form, addresses: &Rc<[Address]>) -> Html {
    let mut hosts: Vec<&str> = Vec::new();
    for address in addresses.iter() {
        if !hosts.contains(&address.host.as_str()) {
            hosts.push(&address.host);
        }
    }
    let parts = vec![
        paragraph(
            "",
            &format!(
                "The page will contact `{}`, which will see your IP address. Nothing else is sent.",
                hosts.join("` and `")
            ),
        ),
        list("addresses", addresses.iter().map(|address| text(&address.whole)).collect()),
    ];
    let addresses = addresses.clone();
    form.draw(
        parts,
        "Fetch",
        Callback::from(move |(dispatch, _): (Dispatch, String)| remote::fetch(&dispatch, addresses.clone())),
    )
}

fn copy(form: &Form, content: &Rc<str>) -> Html {
    all(vec![
        paragraph("", "The browser did not let the page use the clipboard, so copy it from here."),
        copyable("Text to copy", content),
        group("actions", vec![button("primary", "Done", form.close.reform(drop))]),
    ])
}

fn copyable(label: &'static str, content: &Rc<str>) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! { <textarea rows="6" readonly=true aria-label={label} value={content.clone()} {onfocus} /> }
}
