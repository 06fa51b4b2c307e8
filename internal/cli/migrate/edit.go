package migrate

import (
	"bytes"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/workdir"
)

// file is a configuration file being edited. Edits replace ranges of its syntax tree, so all else stays as it was.
type file struct {
	workdir.File
	// edits are in order, and do not overlap.
	edits    []edit
	comments hclsyntax.Tokens
}

type edit struct {
	start, end int
	text       string
}

func newFile(parsed workdir.File) *file {
	tokens, _ := hclsyntax.LexConfig(parsed.Source, parsed.Name, hcl.InitialPos) // it has been parsed
	return &file{File: parsed, comments: slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool { return t.Type != hclsyntax.TokenComment })}
}

// within are the bounds of the edits inside a range. Insertions at its ends are outside.
func (f *file) within(start, end int) (first, last int) {
	first = sort.Search(len(f.edits), func(i int) bool { return f.edits[i].end > start })
	last = sort.Search(len(f.edits), func(i int) bool { return f.edits[i].start >= end })
	return first, max(first, last)
}

// text is a range's source, with the edits that were made inside it.
func (f *file) text(at hcl.Range) string {
	first, last := f.within(at.Start.Byte, at.End.Byte)
	return f.render(at.Start.Byte, at.End.Byte, f.edits[first:last])
}

func (f *file) render(start, end int, edits []edit) string {
	var text strings.Builder
	for _, e := range edits {
		text.Write(f.Source[start:e.start])
		text.WriteString(e.text)
		start = e.end
	}
	text.Write(f.Source[start:end])
	return text.String()
}

// replace supersedes the edits inside the range.
func (f *file) replace(at hcl.Range, text string) { f.splice(at.Start.Byte, at.End.Byte, text) }

// insert adds text at a position, after what was inserted there before.
func (f *file) insert(at hcl.Pos, text string) { f.splice(at.Byte, at.Byte, text) }

func (f *file) splice(start, end int, text string) {
	first, last := f.within(start, end)
	f.edits = slices.Replace(f.edits, first, last, edit{start, end, text})
}

// remove deletes a range, and its lines if they hold nothing else.
func (f *file) remove(at hcl.Range) {
	start, end := at.Start.Byte, at.End.Byte
	before, after := bytes.TrimRight(f.Source[:start], " \t"), bytes.TrimLeft(f.Source[end:], " \t\r")
	if (len(before) == 0 || before[len(before)-1] == '\n') && bytes.HasPrefix(after, []byte("\n")) {
		start, end = len(before), len(f.Source)-len(after)+1
	}
	f.splice(start, end, "")
}

// appendTo adds lines at the end of a block, which may have been on one line.
func (f *file) appendTo(block *hclsyntax.Block, lines ...string) {
	if len(lines) > 0 {
		f.unfold(block)
		before := f.Source[:block.CloseBraceRange.Start.Byte]
		indent := before[len(bytes.TrimRight(before, " \t")):]
		f.insert(block.CloseBraceRange.Start, strings.Join(lines, "\n")+"\n"+string(indent))
	}
}

// unfold gives a block on one line the line ends that several arguments need.
func (f *file) unfold(block *hclsyntax.Block) {
	after := f.Source[block.OpenBraceRange.End.Byte:block.CloseBraceRange.Start.Byte]
	if bytes.HasSuffix(bytes.TrimRight(after, " \t"), []byte("\n")) || f.text(block.OpenBraceRange) != "{" {
		return
	}
	f.replace(block.OpenBraceRange, "{\n")
	if len(bytes.TrimSpace(after)) > 0 {
		f.insert(block.CloseBraceRange.Start, "\n")
	}
}

// lostComments are those of a range that its new text lacks.
func (f *file) lostComments(at hcl.Range, text string) (lost []string) {
	first := sort.Search(len(f.comments), func(i int) bool { return f.comments[i].Range.Start.Byte >= at.Start.Byte })
	for _, comment := range f.comments[first:] {
		if comment.Range.Start.Byte >= at.End.Byte {
			break
		}
		if words := string(bytes.TrimSpace(comment.Bytes)); !strings.Contains(text, words) {
			lost = append(lost, words)
		}
	}
	return lost
}

// format lays a block out as `fmt` would.
func (f *file) format(block *hclsyntax.Block) {
	f.replace(block.Range(), string(hclwrite.Format([]byte(f.text(block.Range())))))
}

// result is the new text. It is formatted if the old one was, and has its line ends.
func (f *file) result() []byte {
	text := []byte(f.render(0, len(f.Source), f.edits))
	if bytes.Equal(text, f.Source) {
		return text
	}
	windows, unix := []byte("\r\n"), []byte("\n")
	if original := bytes.ReplaceAll(f.Source, windows, unix); bytes.Equal(hclwrite.Format(original), original) {
		text = hclwrite.Format(text)
	}
	if bytes.Contains(f.Source, windows) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, windows, unix), unix, windows)
	}
	return text
}

// isOverride reports whether the CLI merges the file's blocks into those of the other files.
func (f *file) isOverride() bool {
	name := strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	return name == "override" || strings.HasSuffix(name, "_override")
}
