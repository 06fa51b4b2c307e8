holdfast inventory    # shows what is there; --format mermaid draws it
holdfast adopt        # or only a part, with --region, --tag or --prefix
tofu init
tofu plan             # shows imports, and nothing else
