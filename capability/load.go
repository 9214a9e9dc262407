package capability

import (
	"bytes"
	_ "embed" // the built-in rules
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/repick/repick/internal/input"
)

const (
	maxConfig  = 64 << 10
	maxNesting = 100
	maxValues  = 100_000 // with aliases written out
)

//go:embed default.yaml
var defaultYAML []byte

var builtIn = sync.OnceValue(func() *Rules {
	rules, _, err := parse(defaultYAML)
	if err != nil {
		panic("capability: default.yaml" + err.Error())
	}
	for i := range rules {
		rules[i].builtIn = true
	}
	return index(rules)
})

// Default returns the built-in rules.
func Default() *Rules { return builtIn() }

// Load reads rules from a YAML file. Unknown keys are errors.
func Load(path string) (*Rules, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := input.ReadAll(f, maxConfig)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	rules, extends, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s%w", path, err)
	}
	if extends {
		rules = append(rules, Default().rules...)
	}
	return index(rules), nil
}

type config struct {
	Extends string       `yaml:"extends"`
	Rules   []ruleConfig `yaml:"rules"`
}

type ruleConfig struct {
	Class        string   `yaml:"class"`
	Tools        []string `yaml:"tools"`
	CommandRegex string   `yaml:"command_regex"`
}

// parse returns errors that read on from a file's name: ":3:7: what is wrong".
func parse(data []byte) (rules []rule, extends bool, err error) {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	c, err := decode(data)
	switch {
	case err != nil:
		return nil, false, err
	case c.Extends != "" && c.Extends != "default":
		return nil, false, fmt.Errorf(`%s: "extends" is %q; it can only be "default"`, place(data, "$.extends"), c.Extends)
	case len(c.Rules) == 0 && c.Extends == "":
		return nil, false, errors.New(`: has no "rules"; add one such as {class: exec, tools: [Bash]}`)
	}
	var byName []rule
	for i, rc := range c.Rules {
		r, err := rc.compile()
		switch {
		case err != nil:
			return nil, false, fmt.Errorf("%s: rule %d: %w", place(data, fmt.Sprintf("$.rules[%d]", i)), i+1, err)
		case r.command != nil:
			rules = append(rules, r)
		default:
			byName = append(byName, r)
		}
	}
	return append(rules, byName...), c.Extends != "", nil
}

func decode(data []byte) (c config, err error) {
	if nesting(data) > maxNesting {
		return c, fmt.Errorf(": nested more than %d levels deep, which is the limit", maxNesting)
	}
	defer func() {
		if recover() != nil { // the decoder panics on some tagged values
			err = errors.New(": not YAML in the shape of a list of rules")
		}
	}()
	if file, err := parser.ParseBytes(data, 0); err == nil {
		bodies := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
			return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
		})
		if len(bodies) > 1 {
			return c, errors.New(": holds more than one YAML document; put all rules in one")
		}
		size := expansion{anchors: map[string]int{}}
		for _, doc := range bodies {
			ast.Walk(&size, doc.Body)
		}
		if size.values > maxValues {
			return c, fmt.Errorf(": holds more than %d values once its aliases are written out, which is the limit", maxValues)
		}
	}
	var located yaml.Error
	switch err := yaml.UnmarshalWithOptions(data, &c, yaml.Strict()); {
	case errors.As(err, &located) && located.GetToken() != nil:
		at := located.GetToken().Position
		return c, fmt.Errorf(":%d:%d: %s", at.Line, at.Column, located.GetMessage())
	case err != nil:
		return c, fmt.Errorf(": %w", err)
	}
	return c, nil
}

// An expansion counts the values of a document as if each alias were a copy.
type expansion struct {
	values  int
	anchors map[string]int
}

func (e *expansion) Visit(node ast.Node) ast.Visitor {
	if e.values++; e.values > maxValues {
		return nil
	}
	switch n := node.(type) {
	case *ast.AnchorNode:
		name, before := n.Name.GetToken().Value, e.values
		e.anchors[name] = maxValues // an alias inside its own anchor has no end
		ast.Walk(e, n.Value)
		e.anchors[name] = e.values - before
		return nil
	case *ast.AliasNode:
		e.values += e.anchors[n.Value.GetToken().Value]
		return nil
	}
	return e
}

// nesting returns how deep brackets go, or dashes on one line.
func nesting(data []byte) int {
	deepest, depth := 0, 0
	for line := range bytes.Lines(data) {
		dashes := bytes.Count(line[:len(line)-len(bytes.TrimLeft(line, "-? "))], []byte(" "))
		for _, c := range line {
			switch c {
			case '[', '{':
				depth++
			case ']', '}':
				depth = max(depth-1, 0)
			}
			deepest = max(deepest, depth+dashes/2)
		}
	}
	return deepest
}

func place(data []byte, query string) string {
	path, err := yaml.PathString(query)
	if err != nil {
		return ""
	}
	node, err := path.ReadNode(bytes.NewReader(data))
	if err != nil || node == nil {
		return ""
	}
	return fmt.Sprintf(":%d", node.GetToken().Position.Line)
}

func (rc ruleConfig) compile() (rule, error) {
	r := rule{class: strings.TrimSpace(rc.Class)}
	switch {
	case r.class == "":
		return r, errors.New(`"class" is missing`)
	case len(rc.Tools) == 0 && rc.CommandRegex == "":
		return r, errors.New(`it matches nothing; give it "tools" or a "command_regex"`)
	case slices.ContainsFunc(rc.Tools, func(tool string) bool { return strings.TrimSpace(tool) == "" }):
		return r, errors.New(`"tools" has an empty name`)
	}
	for _, tool := range rc.Tools {
		r.tools = append(r.tools, strings.ToLower(strings.TrimSpace(tool)))
	}
	if len(r.tools) == 0 {
		r.tools = []string{anyShell} // a command_regex alone is about shell calls
	}
	if rc.CommandRegex != "" {
		var err error
		if r.command, err = regexp.Compile(rc.CommandRegex); err != nil {
			return r, fmt.Errorf(`"command_regex": %w`, err)
		}
	}
	return r, nil
}
