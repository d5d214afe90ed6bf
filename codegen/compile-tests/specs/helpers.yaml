- fn: "longest(lists: [[int]]) -> [int]"
  doc: "Text stays text: */ ``` ~~~ \u202e \"# [a](b) <script>"
  body: lists.fold([], |best, list| if len(list) > len(best) { list } else { best })

- fn: "described(first: str, pair: (int, str?)) -> ([str], int)"
  body: ([first, pair.1.unwrap_or("none")], pair.0)

- fn: "match(input: int, b: int, fn: int) -> [int]"
  body: let self = b; [input, self, fn]
