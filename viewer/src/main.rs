//! The viewer: `shared` computes, one reducer changes state, `store` merges it with other tabs',
//! `session` reaches outside, and components draw.

mod browser;
mod components;
mod library;
mod listing;
mod scene;
mod selection;
mod session;
mod state;
mod store;
mod workspace;

fn main() {
    session::source::capture();
    yew::Renderer::<components::App>::new().render();
}
