/// One line of a user's text, with a visible stand-in for each character that a terminal would act on.
pub fn printable(text: &str) -> String {
    let shown = |letter| match letter {
        '\t' => letter,
        '\0'..='\x1f' => char::from_u32('␀' as u32 + letter as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        // The other control characters, and those that turn the direction of text.
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(shown).collect()
}
