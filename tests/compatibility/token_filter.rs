//! Release 1.0 wrote `words.tokens`: a filter sized for 100 items at a rate of 0.0001, of the text that [`text`] gives.

use pqskip::text::TokenFilter;

const STORED: &[u8] = include_bytes!("words.tokens");

fn text() -> String {
    (0..100).map(|number| format!("Word{number}, ")).collect()
}

#[test]
fn it_holds_its_tokens_and_no_others() {
    let (filter, consumed) = TokenFilter::decode(STORED).unwrap();
    assert_eq!(consumed, STORED.len());
    for number in 0..200 {
        assert_eq!(filter.check(format!("word{number}").as_bytes()), number < 100, "{number}");
    }
}

#[test]
fn the_same_text_gives_the_same_bytes() {
    let mut filter = TokenFilter::new(100, 0.0001).unwrap();
    filter.add_text(text().as_bytes()).unwrap();
    assert_eq!(filter.encode().unwrap(), STORED);
}
