//! Tokens and filters agree with the outputs of the Go package `github.com/oteldb/storage/index/bloom`.

use std::path::Path;
use std::{env, fs};

use pqskip::text::{Pins, TokenFilter, Tokens, safe_tokens, tokenize};
use serde_json::{Value, json};

fn vectors(kind: &str) -> Vec<Value> {
    let corpus = env::var_os("PQSKIP_TEST_DATA").expect("PQSKIP_TEST_DATA names the corpus");
    let all = fs::read_to_string(Path::new(&corpus).join("token-vectors/vectors.jsonl")).unwrap();
    let mut vectors: Vec<Value> = all.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    vectors.retain(|vector| vector["kind"] == kind);
    assert!(!vectors.is_empty());
    vectors
}

fn unhex(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

#[test]
#[ignore = "needs the corpus that PQSKIP_TEST_DATA names"]
fn tokens_match() {
    let list = |tokens: pqskip::Result<Tokens>| json!(tokens.unwrap().iter().collect::<Vec<_>>());
    for vector in vectors("tokens") {
        let text = unhex(&vector["text_hex"]);
        assert_eq!(list(tokenize(&text)), vector["tokenize"]);
        assert_eq!(list(safe_tokens(&text, Pins::NONE)), vector["safe"]);
        assert_eq!(list(safe_tokens(&text, Pins::LEFT)), vector["safe_left_pinned"]);
        assert_eq!(list(safe_tokens(&text, Pins::RIGHT)), vector["safe_right_pinned"]);
        assert_eq!(list(safe_tokens(&text, Pins::BOTH)), vector["safe_both_pinned"]);
    }
}

#[test]
#[ignore = "needs the corpus that PQSKIP_TEST_DATA names"]
fn filters_match_in_both_directions() {
    for vector in vectors("filter") {
        let mut built = TokenFilter::new(vector["n"].as_u64().unwrap(), vector["p"].as_f64().unwrap()).unwrap();
        vector["added"].as_array().unwrap().iter().for_each(|item| built.add(item.as_str().unwrap().as_bytes()));
        let encoded = unhex(&vector["encoded_hex"]);
        assert_eq!(built.num_bits(), vector["bits"]);
        assert_eq!(built.encode().unwrap(), encoded);

        let (decoded, consumed) = TokenFilter::decode(&encoded).unwrap();
        assert_eq!(consumed, encoded.len());
        for (item, answer) in vector["probes"].as_object().unwrap() {
            assert_eq!(decoded.check(item.as_bytes()), *answer, "{item}");
        }
    }
}
