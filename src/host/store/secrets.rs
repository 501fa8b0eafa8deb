//! Keeps credentials out of the messages of a store's client.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

/// A setting whose name holds one of these is a credential.
const SECRET_WORDS: [&str; 6] = ["key", "secret", "token", "password", "sas", "account"];
/// Hiding a shorter text would hide a part of every word.
const MIN_SECRET_BYTES: usize = 4;

/// A URL's login, and its query.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://[^/\s]*@").expect("a valid pattern"));
static QUERY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(://[^?\s]*)\?\S*").expect("a valid pattern"));
/// The status of a refusal, with the body that follows it, and the error code that S3, Google and Azure put there.
static RESPONSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)Server returned (?:non-2xx status code: (\d+[\w ]*)|error response)(?:.*?<Code>(\w+)</Code>)?")
        .expect("a valid pattern")
});

/// The credentials that a client was given.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of(url: &Url, settings: &[(String, String)]) -> Self {
        let is_secret = |name: &str| SECRET_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
        let values = settings.iter().filter(|(name, _)| is_secret(name)).map(|(_, value)| value.as_str());
        let secrets = values.chain(url.password()).chain(url.query());
        Self(secrets.filter(|secret| secret.len() >= MIN_SECRET_BYTES).map(String::from).collect())
    }

    /// What can be shown of `error`. A response's body never is: servers quote the signed request in it.
    pub(super) fn describe(&self, error: &(dyn std::error::Error + 'static)) -> String {
        let mut text = error.to_string();
        if let Some(response) = RESPONSE.captures(&text) {
            let status = response.get(1).map_or("an error", |status| status.as_str());
            let code = response.get(2).map_or(String::new(), |code| format!(" ({})", code.as_str()));
            text = format!("the server answered {status}{code}");
        } else if let Some(cause) = std::iter::successors(error.source(), |error| error.source()).last()
            && !text.contains(&cause.to_string())
        {
            text = format!("{text}: {cause}");
        }
        let text = QUERY.replace_all(&LOGIN.replace_all(&text, "://"), "$1").into_owned();
        self.0.iter().fold(text, |text, secret| text.replace(secret, "…"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cause_is_shown() {
        let settings = [("AWS_SESSION_TOKEN".into(), "hush-1".into()), ("AWS_REGION".into(), "north".into())];
        let secrets = Secrets::of(&Url::parse("s3://bucket").unwrap(), &settings);
        for (message, shown) in [
            ("GET https://me:hush@host/a?sig=hush in 1s - timed out", "GET https://host/a in 1s - timed out"),
            ("north does not take \"hush-1\"", "north does not take \"…\""),
            (
                "GET x - Server returned non-2xx status code: 403 Forbidden: <Error>\n<Code>Expired</Code>hush</Error>",
                "the server answered 403 Forbidden (Expired)",
            ),
        ] {
            assert_eq!(secrets.describe(&std::io::Error::other(message)), shown);
        }
    }
}
