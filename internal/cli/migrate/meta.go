package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
)

// isMeta reports whether an argument or block is the CLI's, or the same for every type.
func isMeta(name string) bool {
	return slices.Contains([]string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "timeouts"}, name)
}

// convertTimeouts turns the block into an object.
func (r *reader) convertTimeouts() {
	for _, b := range nestedBlocks(r.block.Body, "timeouts") {
		object := r.block.file.text(hcl.RangeBetween(contentOf(b).OpenBraceRange, contentOf(b).CloseBraceRange))
		if b.Type == "dynamic" {
			object = "one(" + r.loopOver(b, object) + ")"
		}
		r.block.file.replace(b.Range(), "timeouts = "+object)
	}
}

// convertIgnoredChanges renames what ignore_changes lists. What Holdfast has no argument for cannot change.
func (r *reader) convertIgnoredChanges() {
	for _, lifecycle := range nestedBlocks(r.block.Body, "lifecycle") {
		list, ok := r.block.module.expressionOf(r.block.file, lifecycle.Body.Attributes["ignore_changes"]).node.(*hclsyntax.TupleConsExpr)
		if !ok {
			continue
		}
		ignored := cloud.Each(list.Exprs, r.ignored)
		if !slices.ContainsFunc(ignored, func(names []string) bool { return len(names) != 1 }) {
			for i, element := range list.Exprs {
				r.block.file.replace(element.Range(), ignored[i][0])
			}
		} else {
			r.block.file.replace(list.Range(), hclgen.List(slices.Concat(ignored...)))
		}
	}
}

// ignored are the arguments of ours that one element of ignore_changes stands for.
func (r *reader) ignored(element hclsyntax.Expression) (names []string) {
	steps, descriptor := reference(element), r.resource.peer
	if len(steps) == 0 || isMeta(steps.RootName()) {
		return []string{r.block.file.text(element.Range())}
	}
	for _, row := range descriptor.Attributes {
		from, _, _ := strings.Cut(row.Name, ".")
		ours, exists := descriptor.Argument(row)
		if from != steps.RootName() || !exists || slices.Contains(names, ours.Name) {
			continue
		}
		if ours.Name == row.Name && row.Members == nil {
			return []string{r.block.file.text(element.Range())}
		}
		names = append(names, ours.Name)
	}
	return names
}
