package inprocess

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const providerAddress = "provider.holdfast"

// config is a parsed configuration.
type config struct {
	// blocks are by address, and each local, variable and output is one.
	blocks  map[string]*block
	imports map[string]hcl.Expression
	moves   []move
	// forgotten are the resources in `removed` blocks.
	forgotten []string
}

type move struct{ from, to string }

type block struct {
	address string
	// mode is the keyword: resource, data, local, var, output, provider or check.
	mode      string
	arguments hclsyntax.Attributes
	// refers are the blocks that it names, and dependencies all the resources behind those.
	refers, dependencies []string
	lifecycle
	// inCheck turns a data source's errors into warnings.
	inCheck bool
}

type lifecycle struct {
	CreateFirst bool           `hcl:"create_before_destroy,optional"`
	Destroy     bool           `hcl:"destroy,optional"`
	Ignored     *hcl.Attribute `hcl:"ignore_changes"`
	Triggers    *hcl.Attribute `hcl:"replace_triggered_by"`
}

func (b *block) hasInstances() bool { return b.mode == "resource" || b.mode == "data" }

func parse(text string) (*config, error) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	c := &config{blocks: map[string]*block{}, imports: map[string]hcl.Expression{}}
	for _, source := range file.Body.(*hclsyntax.Body).Blocks {
		if err := c.read(source); err != nil {
			return nil, err
		}
	}
	if c.blocks[providerAddress] == nil {
		c.blocks[providerAddress] = &block{address: providerAddress, mode: "provider"}
	}
	return c, c.link()
}

func (c *config) read(source *hclsyntax.Block) (err error) {
	name, arguments := strings.Join(source.Labels, "."), source.Body.Attributes
	switch source.Type {
	case "terraform":
	case "resource":
		return c.add(&block{address: name, mode: source.Type, arguments: arguments}, source.Body.Blocks)
	case "data", "output", "provider":
		return c.add(&block{address: source.Type + "." + name, mode: source.Type, arguments: arguments}, source.Body.Blocks)
	case "variable":
		return c.add(&block{address: "var." + name, mode: "var", arguments: hclsyntax.Attributes{"value": arguments["default"]}}, nil)
	case "locals":
		for name, value := range arguments {
			err = errors.Join(err, c.add(&block{address: "local." + name, mode: "local", arguments: hclsyntax.Attributes{"value": value}}, nil))
		}
	case "check":
		for i, inner := range source.Body.Blocks {
			b := &block{address: fmt.Sprint("check.", name, i), mode: "check", arguments: inner.Body.Attributes}
			if inner.Type == "data" {
				b.address, b.mode, b.inCheck = "data."+strings.Join(inner.Labels, "."), "data", true
			}
			err = errors.Join(err, c.add(b, nil))
		}
	case "import":
		c.imports[addressIn(arguments["to"].Expr)] = arguments["id"].Expr
	case "moved":
		c.moves = append(c.moves, move{addressIn(arguments["from"].Expr), addressIn(arguments["to"].Expr)})
	case "removed":
		var b block
		if err = b.readLifecycle(source.Body.Blocks); !b.Destroy {
			c.forgotten = append(c.forgotten, addressIn(arguments["from"].Expr))
		}
	default:
		return fmt.Errorf("%s: the stand-in for the CLI has no %s blocks", source.TypeRange, source.Type)
	}
	return err
}

func (c *config) add(b *block, nested hclsyntax.Blocks) error {
	if c.blocks[b.address] != nil {
		return problem(b.address, "Duplicate block", "")
	}
	c.blocks[b.address] = b
	return b.readLifecycle(nested)
}

func (b *block) readLifecycle(nested hclsyntax.Blocks) error {
	for _, inner := range nested {
		if inner.Type != "lifecycle" {
			return problem(b.address, "Unsupported block type", "Blocks of type %q are not expected here.", inner.Type)
		}
		if diagnostics := gohcl.DecodeBody(inner.Body, nil, &b.lifecycle); diagnostics.HasErrors() {
			return diagnostics
		}
	}
	return nil
}

// sorted has the blocks in the order of their addresses.
func (c *config) sorted() []*block {
	return slices.SortedFunc(maps.Values(c.blocks), func(a, b *block) int { return strings.Compare(a.address, b.address) })
}
