//! What the tabs draw from, and how they avoid working it out twice.

use std::rc::Rc;

use shared::workspace::View;
use yew::{Properties, hook, use_memo};

use crate::library::Library;
use crate::state::Dispatch;

/// Equal only to itself, so that comparing it costs nothing.
pub struct Same<T>(pub Rc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Properties)]
pub struct Scene {
    pub library: Rc<Library>,
    pub view: Rc<View>,
    pub dispatch: Dispatch,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.library, &other.library) && Rc::ptr_eq(&self.view, &other.view)
    }
}

/// Whether two views agree in all that something is derived from.
type Agreement = fn(&View, &View) -> bool;

/// A key for `use_memo` that changes when the reports change, or the views stop agreeing.
pub struct Inputs {
    scene: Scene,
    agree: Agreement,
}

impl Scene {
    pub fn inputs(&self, agree: Agreement) -> Inputs {
        Inputs { scene: self.clone(), agree }
    }
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.scene.library, &other.scene.library) && (self.agree)(&self.scene.view, &other.scene.view)
    }
}

/// Derives a value again only when its [`Inputs`] change.
#[hook]
pub fn use_derived<T: 'static>(scene: &Scene, agree: Agreement, derive: fn(&Scene) -> T) -> Rc<T> {
    use_memo(scene.inputs(agree), |inputs| derive(&inputs.scene))
}
