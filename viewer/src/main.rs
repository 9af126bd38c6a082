//! The viewer: `shared` computes, one reducer changes state, `session` reaches outside, and components draw.

mod browser;
mod components;
mod library;
mod listing;
mod scene;
mod selection;
mod session;
mod state;

fn main() {
    session::source::capture();
    yew::Renderer::<components::App>::new().render();
}
