//! The body of a request. Its optional parts are given up one by one, as the server turns them down.

use serde_json::{Value, json};

use super::failure::{Cause, Failure};
use crate::llm::question::Question;
use crate::text::pattern;

/// The cap on a reply's tokens, and the one for a model that has thought its way past it.
const REPLY_TOKENS: u32 = 16_384;
const LONG_REPLY_TOKENS: u32 = 65_536;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Schema {
    Bounded,
    /// Claude and Gemini take no `maxItems` or `maxLength`.
    Unbounded,
    LeftOut,
}

pub struct RequestForm {
    model: String,
    schema: Schema,
    /// Without it, the temperature is left out too.
    reply_tokens: Option<u32>,
}

impl RequestForm {
    pub fn new(model: String) -> Self {
        Self { model, schema: Schema::Bounded, reply_tokens: Some(REPLY_TOKENS) }
    }

    pub fn body(&self, question: &Question) -> Value {
        let messages = json!([
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.data},
        ]);
        let mut request = json!({"model": self.model, "messages": messages});
        let schema = match self.schema {
            Schema::Bounded => Some(question.bounded_schema()),
            Schema::Unbounded => Some(question.schema.unbounded()),
            Schema::LeftOut => None,
        };
        if let Some(schema) = schema {
            let format = json!({"name": question.name, "strict": true, "schema": schema});
            request["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        if let Some(tokens) = self.reply_tokens {
            request["temperature"] = 0.into();
            request["max_tokens"] = tokens.into();
        }
        request
    }

    /// Changes the part that may have caused a failure, and says whether there was one.
    pub fn adapt_to(&mut self, failure: &Failure) -> bool {
        pattern!(BOUNDS = r"(?i)max_?items|max_?length|schema|grammar");
        pattern!(FORMAT = r"response_format|schema|grammar");
        pattern!(CAP = r"max_tokens|completion");
        let message = &failure.message;
        let has_cap = self.reply_tokens.is_some();
        match failure.cause {
            Cause::CapReached if self.reply_tokens == Some(REPLY_TOKENS) => self.reply_tokens = Some(LONG_REPLY_TOKENS),
            Cause::TooLong(_) if has_cap && CAP.is_match(message) => self.reply_tokens = None,
            Cause::Request | Cause::Passing if self.schema == Schema::Bounded && BOUNDS.is_match(message) => {
                self.schema = Schema::Unbounded;
            }
            Cause::Request | Cause::Passing | Cause::Address
                if self.schema != Schema::LeftOut && FORMAT.is_match(message) =>
            {
                self.schema = Schema::LeftOut;
            }
            Cause::Request if has_cap => self.reply_tokens = None,
            Cause::Request if self.schema == Schema::Bounded => self.schema = Schema::Unbounded,
            Cause::Request if self.schema == Schema::Unbounded => self.schema = Schema::LeftOut,
            _ => return false,
        }
        true
    }
}
