//! What is searched for, and why.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Somebody wants the best lines, however weak.
    #[default]
    Search,
    /// The agent is to be told what bears on a message, if anything does. It has its instructions anyway.
    Context,
    /// Lines are to be compared with a text, so none may stand in for another.
    Copies,
}

#[derive(Clone, Debug, Default)]
pub struct Query<'a> {
    pub text: &'a str,
    pub limit: usize,
    pub tags: &'a [String],
    pub scope: Option<&'a str>,
    pub purpose: Purpose,
}
