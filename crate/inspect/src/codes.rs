spvld_spv::codes! {
    BAD_OPTION = "bad-option",
        "A link option in the page or in a shared link is unknown, or its value has the wrong form.",
        "Remove the option, and add it again in the form that the list of options shows.";
}
