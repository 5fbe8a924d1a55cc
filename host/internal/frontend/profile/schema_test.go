package profile

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/host/internal/value/rule"
)

var update = flag.Bool("update", false, "rewrite the published JSON Schema")

const schemaPath = "../../../../docs/profile.schema.json"

type schema = map[string]any

func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }

func typed(names ...string) schema {
	if len(names) == 1 {
		return schema{"type": names[0]}
	}
	return schema{"type": names}
}

func orVariable(s schema) schema { return anyOf(s, schema{"type": "string", "pattern": `\$\{`}) }

func oneOrMore(item schema) schema { return anyOf(schema{"type": "array", "items": item}, item) }

func mapOf(value schema) schema { return schema{"type": "object", "additionalProperties": value} }

// A schemaMaker describes each struct once, and refers to it from then on.
type schemaMaker map[string]schema

func (definitions schemaMaker) of(t reflect.Type) schema {
	switch t {
	case reflect.TypeFor[number]():
		return schema{"type": []string{"number", "string"}, "minimum": 0}
	case reflect.TypeFor[scalar]():
		return typed("string", "number", "boolean")
	case reflect.TypeFor[field]():
		return schema{"type": []string{"string", "integer"}, "minimum": 1}
	case reflect.TypeFor[top]():
		return anyOf(orVariable(typed("integer")), schema{"const": "all"})
	case reflect.TypeFor[sparkConf]():
		return typed("object")
	case reflect.TypeFor[columns]():
		entry := definitions.of(reflect.TypeFor[column]())
		return anyOf(mapOf(entry), schema{"type": "array", "items": anyOf(typed("string"), entry)}, typed("string"))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return definitions.of(t.Elem())
	case reflect.Slice:
		return oneOrMore(definitions.of(t.Elem()))
	case reflect.Map:
		return mapOf(definitions.of(t.Elem()))
	case reflect.Struct:
		definitions[t.Name()] = definitions.table(t)
		return schema{"$ref": "#/definitions/" + t.Name()}
	case reflect.Bool:
		return orVariable(typed("boolean"))
	case reflect.Int64:
		return orVariable(typed("integer"))
	}
	return typed("string")
}

func (definitions schemaMaker) table(t reflect.Type) schema {
	properties, required := schema{}, []string(nil)
	describe := func(name, help string, value schema) {
		if value["$ref"] != nil { // draft 7 ignores whatever stands beside a reference
			value = schema{"allOf": []schema{value}}
		}
		value["description"], properties[name] = help, value
	}
	names, fields := keysOf(t)
	for i, f := range fields {
		value := definitions.of(f.Type)
		switch choices := f.Tag.Get("enum"); {
		case names[i] == "version":
			value = schema{"const": Version}
		case names[i] == "count":
			value = orVariable(schema{"enum": check.Counts()})
		case names[i] == "term":
			value = orVariable(schema{"enum": check.BridgeTerms()})
		case choices != "":
			value = orVariable(schema{"enum": strings.Split(choices, ",")})
		}
		describe(names[i], f.Tag.Get("help"), value)
		if _, needed := f.Tag.Lookup("required"); needed {
			required = append(required, names[i])
		}
	}
	for _, s := range ruleKeysOf(t) {
		value := definitions.of(typeOfRule(s.Type))
		if s.Type != rule.Switch {
			value = anyOf(value, schema{"const": false})
		}
		describe(s.Name, s.Help, value)
	}
	table := schema{"type": "object", "properties": properties, "additionalProperties": false}
	if required != nil {
		table["required"] = required
	}
	return table
}

func TestSchemaAgreesWithTheGrammar(t *testing.T) {
	definitions := schemaMaker{}
	root := definitions.table(reflect.TypeFor[document]())
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "tieout profile", definitions
	want, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(schemaPath, append(want, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	published, err := os.ReadFile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	if strings.TrimSpace(strings.ReplaceAll(string(published), "\r", "")) != string(want) {
		t.Error("the schema is out of date; run go test ./host/internal/frontend/profile -run Schema -update")
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	definitions := schemaMaker{}
	definitions["document"] = definitions.table(reflect.TypeFor[document]())
	for table, definition := range definitions {
		for key := range definition["properties"].(schema) {
			if slices.ContainsFunc(rule.Settings(), func(s rule.Setting) bool { return s.Name == key }) {
				continue // rules have a page of their own
			}
			key = strings.TrimPrefix(strings.TrimPrefix(key, "left_"), "right_")
			if !strings.Contains(string(manual), "`"+key+"`") && !strings.Contains(string(manual), "["+key) && !strings.Contains(string(manual), "."+key+"]") {
				t.Errorf("the manual lacks %s of %s", key, table)
			}
		}
	}
}
