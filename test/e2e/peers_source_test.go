//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// externalID stands for the external network until a test has a cloud.
const externalID = "EXTERNAL_NETWORK_ID"

// peerEnvironment is what the peer's tests read from the environment.
var peerEnvironment = map[string]string{"osExtGwID": externalID, "osPoolName": "Ext-Net", "osRegionName": GRA}

// peerModule is the one that scripts/peers.sh builds.
const peerModule = "github.com/terraform-provider-openstack/terraform-provider-openstack/v3@v3.4.0"

// peerSource is the folder with the OpenStack provider's source.
func peerSource(t *testing.T) string {
	t.Helper()
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", peerModule)
	download.Dir = t.TempDir()
	output, err := download.Output()
	Must(t, err)
	var module struct{ Dir string }
	Must(t, json.Unmarshal(output, &module))
	return module.Dir
}

// acceptanceConfigurations are those of the steps in the OpenStack provider's networking tests, by test and step.
// It leaves out the steps that are meant to fail, and counts those whose text only a run of the test would give.
func acceptanceConfigurations(t *testing.T) (configurations map[string]string, unreadable int) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(peerSource(t), "openstack", "*_openstack_networking_*_test.go"))
	Must(t, err)
	source, tests := goSource{}, []*ast.FuncDecl{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		Must(t, err)
		for _, declaration := range file.Decls {
			if source.add(declaration); isTest(declaration) {
				tests = append(tests, declaration.(*ast.FuncDecl))
			}
		}
	}
	configurations, seen := map[string]string{}, map[string]bool{}
	for _, test := range tests {
		for i, step := range stepsOf(test) {
			if text, ok := source.text(step, peerEnvironment); !ok {
				unreadable++
			} else if !seen[text] {
				seen[text], configurations[fmt.Sprint(strings.TrimPrefix(test.Name.Name, "TestAcc"), "_", i+1)] = true, text
			}
		}
	}
	return configurations, unreadable
}

func isTest(declaration ast.Decl) bool {
	function, ok := declaration.(*ast.FuncDecl)
	return ok && strings.HasPrefix(function.Name.Name, "TestAcc")
}

func stepsOf(test *ast.FuncDecl) (configurations []ast.Expr) {
	for node := range ast.Preorder(test) {
		if step, ok := node.(*ast.CompositeLit); ok && fieldOf(step, "Config") != nil && fieldOf(step, "ExpectError") == nil {
			configurations = append(configurations, fieldOf(step, "Config"))
		}
	}
	return configurations
}

func fieldOf(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && fmt.Sprint(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}

// goSource has a package's constants and variables, and the results of its functions that take nothing.
type goSource map[string]ast.Expr

func (s goSource) add(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok && len(value.Values) == 1 {
				s[value.Names[0].Name] = value.Values[0]
			}
		}
	case *ast.FuncDecl:
		if len(d.Body.List) == 1 && d.Type.Params.NumFields() == 0 {
			if result, ok := d.Body.List[0].(*ast.ReturnStmt); ok && len(result.Results) == 1 {
				s[d.Name.Name] = result.Results[0]
			}
		}
	}
}

// text works out a string that is made of constants, + and fmt.Sprintf.
func (s goSource) text(expression ast.Expr, environment map[string]string) (string, bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.Ident:
		if text, ok := environment[e.Name]; ok {
			return text, true
		}
		return s.text(s[e.Name], environment)
	case *ast.BinaryExpr:
		left, leftOK := s.text(e.X, environment)
		right, rightOK := s.text(e.Y, environment)
		return left + right, leftOK && rightOK
	case *ast.CallExpr:
		if len(e.Args) == 0 {
			return s.text(e.Fun, environment)
		}
		var arguments []any
		if selector, ok := e.Fun.(*ast.SelectorExpr); !ok || selector.Sel.Name != "Sprintf" || slices.ContainsFunc(e.Args, func(argument ast.Expr) bool {
			text, ok := s.text(argument, environment)
			arguments = append(arguments, text)
			return !ok
		}) {
			return "", false
		}
		return fmt.Sprintf(fmt.Sprint(arguments[0]), arguments[1:]...), true
	}
	return "", false
}
