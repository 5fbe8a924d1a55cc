package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestFrozenGoAPI(t *testing.T) {
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}",
		"./host", "./formats", "./ops", "./sdk", "./sdk/float80", "./sdk/plugin", "./sdk/sdktest", "./sdk/staging")
	list.Dir, list.Stderr = root, os.Stderr
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for line := range strings.Lines(string(listed)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		open := func(string) (io.ReadCloser, error) { return os.Open(export) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				facts = append(facts, describeObject(strings.TrimPrefix(path, module)+"."+name, object)...)
			}
		}
	}
	keepsFrozen(t, "go-api.txt", facts)
}

func describeObject(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, signature(object.Type()), object.Val())}
	case *types.Var:
		return []string{name + " var " + signature(object.Type())}
	case *types.TypeName:
		return describeType(name, object.Type())
	}
	return []string{name + " " + signature(object.Type())}
}

// describeType gives an interface, or a struct that can be written without field names, as one
// fact, because adding to it breaks its users.
func describeType(name string, named types.Type) (facts []string) {
	for prefix, receiver := range map[string]types.Type{"": named, "pointer ": types.NewPointer(named)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				facts = append(facts, fmt.Sprintf("%s.%s %smethod %s", name, method.Obj().Name(), prefix, signature(method.Type())))
			}
		}
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct || !slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !f.Exported() }) {
		return append(facts, name+" type "+signature(named.Underlying()))
	}
	for field := range fields.Fields() {
		if field.Exported() {
			facts = append(facts, name+"."+field.Name()+" field "+signature(field.Type()))
		}
	}
	return append(facts, name+" type struct")
}

// signature leaves out the names of parameters, which no caller depends on.
func signature(t types.Type) string {
	return types.TypeString(unnamed(t), func(p *types.Package) string { return p.Name() })
}

func unnamed(t types.Type) types.Type {
	tuple := func(named *types.Tuple) *types.Tuple {
		var bare []*types.Var
		for v := range named.Variables() {
			bare = append(bare, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(bare...)
	}
	switch t := t.(type) {
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, m.Pkg(), m.Name(), unnamed(m.Type()).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil)
	}
	return t
}
