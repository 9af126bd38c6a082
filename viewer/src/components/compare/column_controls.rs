//! The rows under the names: each column's buttons, and its verdict.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::utils::document;
use shared::compare::{Heading, Layout};
use shared::requirements::Profile;
use shared::workspace::{DeviceId, View};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Sheet;
use super::row::plain_row;
use super::viewport::aria_index;
use crate::components::controls::{OnClick, icon_button, marks, span};
use crate::components::requirements::{use_requirements, verdict_in_full};
use crate::scene::{Same, Scene};
use crate::selection;
use crate::state::{Action, Dialog, Edit, single_click};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Same<Sheet>,
    pub scene: Scene,
}

#[derive(Clone, Copy)]
enum Direction {
    Left,
    Right,
}

/// Where the focus goes after an edit that moves or disables the button that has it.
#[derive(Clone, Copy)]
struct NextFocus {
    device: DeviceId,
    /// The button's class. If it is disabled, the column's first enabled button stands in.
    button: &'static str,
}

struct Controls<'a> {
    layout: &'a Layout,
    sheet: &'a Rc<Sheet>,
    scene: &'a Scene,
    next_focus: Rc<RefCell<Option<NextFocus>>>,
}

#[component]
pub fn ColumnControls(Props { sheet: Same(sheet), scene }: &Props) -> Html {
    let requirements = use_requirements(scene);
    let next_focus = use_mut_ref(|| None);
    use_effect({
        let (next_focus, sheet, view) = (next_focus.clone(), sheet.clone(), scene.view.clone());
        move || {
            if let Some(next) = next_focus.take() {
                next_focus.replace(move_focus(next, &sheet, &view));
            }
        }
    });
    let controls = Controls { layout: &sheet.comparison.layout, sheet, scene, next_focus };
    html! {
        <tbody>
            { plain_row(sheet, "controls", "Column", |column| controls.buttons(column)) }
            if let Some(Ok(profile)) = &requirements { { verdicts(profile, sheet, scene) } }
        </tbody>
    }
}

impl Controls<'_> {
    fn buttons(&self, column: usize) -> Html {
        let Scene { view, dispatch, .. } = self.scene;
        let heading = &self.layout.headings[column];
        let devices = selection::members(heading, view);
        let rename = dispatch.on_click(Action::Dialog(Some(Dialog::Rename(devices.clone()))));
        html! {
            <div class="row">
                <div class="buttons">
                    { icon_button("left", "Move left", self.on_move(column, Direction::Left)) }
                    { icon_button("right", "Move right", self.on_move(column, Direction::Right)) }
                    { icon_button("baseline", "Use as baseline", self.on_baseline(column)) }
                    { icon_button("rename", "Rename", Some(rename)) }
                    { icon_button("close", "Remove column", Some(self.on_remove(column))) }
                </div>
                { marks(dispatch, &devices, heading.mark) }
            </div>
        }
    }

    fn device(&self, column: usize) -> DeviceId {
        self.scene.view.columns[self.layout.headings[column].members[0]]
    }

    fn on_move(&self, column: usize, direction: Direction) -> Option<OnClick> {
        let (left, button) = match direction {
            Direction::Left => (column.checked_sub(1)?, "left"),
            Direction::Right if column + 1 < self.layout.headings.len() => (column, "right"),
            Direction::Right => return None,
        };
        let baseline = self.device(self.layout.baseline);
        let (sheet, view) = (self.sheet.clone(), self.scene.view.clone());
        let edit = move || {
            let headings = swap_with_next(&sheet.comparison.layout.headings, left);
            let columns = headings.iter().flat_map(|heading| &heading.members).map(|&index| view.columns[index]);
            Edit::Arrange { columns: columns.collect(), baseline }
        };
        Some(self.on_click(edit, Some(NextFocus { device: self.device(column), button })))
    }

    fn on_baseline(&self, column: usize) -> Option<OnClick> {
        if column == self.layout.baseline || self.layout.headings[column].is_baseline {
            return None;
        }
        let device = self.device(column);
        Some(self.on_click(move || Edit::Baseline(Some(device)), Some(NextFocus { device, button: "rename" })))
    }

    fn on_remove(&self, column: usize) -> OnClick {
        let devices = selection::members(&self.layout.headings[column], &self.scene.view);
        let neighbour = if column + 1 < self.layout.headings.len() { Some(column + 1) } else { column.checked_sub(1) };
        let focus = neighbour.map(|neighbour| NextFocus { device: self.device(neighbour), button: "close" });
        self.on_click(move || Edit::RemoveColumns(devices.clone()), focus)
    }

    fn on_click(&self, edit: impl Fn() -> Edit + 'static, focus: Option<NextFocus>) -> OnClick {
        let next_focus = self.next_focus.clone();
        let dispatch = self.scene.dispatch.clone();
        // The second click of a double click would land on whichever column has taken this one's place.
        single_click(Callback::from(move |_| {
            next_focus.replace(focus);
            dispatch.send(edit().into());
        }))
    }
}

/// Counterparts stay neighbours, so at the edge of a pair the two whole pairs change places.
fn swap_with_next(headings: &[Heading], left: usize) -> Vec<&Heading> {
    let mut order: Vec<&Heading> = headings.iter().collect();
    let left_baseline = headings[left].against;
    let right_baseline = headings[left + 1].against;
    if left_baseline == right_baseline {
        order.swap(left, left + 1);
    } else {
        let left_length = headings.iter().filter(|heading| heading.against == left_baseline).count();
        let right_length = headings.iter().filter(|heading| heading.against == right_baseline).count();
        order[left + 1 - left_length..=left + right_length].rotate_left(left_length);
    }
    order
}

/// Gives `next` back if its column must first be scrolled into sight.
fn move_focus(next: NextFocus, sheet: &Sheet, view: &View) -> Option<NextFocus> {
    let index = view.columns.iter().position(|&device| device == next.device)?;
    let column = sheet.comparison.layout.headings.iter().position(|heading| heading.members.contains(&index))?;
    if !sheet.viewport.shows(column) {
        sheet.dispatch.send(sheet.viewport.lead_to(column).into());
        return Some(next);
    }
    let enabled = format!(".controls [aria-colindex='{}'] button:enabled", aria_index(column));
    let find = |selector: &str| document().query_selector(selector).ok().flatten();
    if let Some(button) = find(&format!("{enabled}.{}", next.button)).or_else(|| find(&enabled)) {
        let _ = button.unchecked_into::<HtmlElement>().focus();
    }
    None
}

fn verdicts(profile: &Profile, sheet: &Sheet, scene: &Scene) -> Html {
    let label = profile.name.as_ref().map_or("Requirements".into(), |name| format!("Requirements of {name}"));
    plain_row(sheet, "", &label, |column| {
        let members = selection::members(&sheet.comparison.layout.headings[column], &scene.view);
        let devices = members.iter().filter_map(|&id| scene.library.device(id)?.at());
        match devices.min_by_key(|&device| profile.outcome(device)) {
            Some(worst) => verdict_in_full(profile, worst),
            None => span("quiet", "no device"),
        }
    })
}
