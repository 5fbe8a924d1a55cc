package ops

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func operation(name string) sdk.Operation {
	all := Builtins().Operations
	return all[slices.IndexFunc(all, func(op sdk.Operation) bool { return op.Name == name })]
}

// fold drives an operation as the host does, in batches.
func fold(op sdk.Operation, call sdk.Call, groups []uint32, args ...sdk.Arg) (sdk.Accumulator, error) {
	if op.Param != nil {
		call.Param = op.Param.Default
	}
	accumulator, values := op.New(&call), sdk.Values{}
	for start := 0; start < len(groups); start += 700 {
		end := min(start+700, len(groups))
		values.Groups, values.Args = groups[start:end], slices.Clone(args)
		values.NumGroups = max(values.NumGroups, int(slices.Max(values.Groups))+1)
		for i := range values.Args {
			arg := &values.Args[i]
			arg.Text, arg.Numbers.Packed = arg.Text[min(start, len(arg.Text)):], arg.Numbers.Packed[start:end]
			if source := arg.Numbers; op.Transform != nil {
				arg.Numbers = sdk.Numbers{}
				arg.Numbers.Transform(&source, op.Transform)
			}
		}
		if _, err := accumulator.Add(&values); err != nil {
			return nil, err
		}
	}
	return accumulator, nil
}

// column reads fields as text and as numbers. What is not a number is missing.
func column(fields []string) (arg sdk.Arg) {
	var batch sdk.Batch
	for _, field := range fields {
		batch.AppendString(field)
		if x, err := float80.Parse([]byte(field)); err == nil {
			arg.Numbers.Append(x)
		} else {
			arg.Numbers.Packed = append(arg.Numbers.Packed, sdk.TagMissing)
		}
	}
	arg.Data, arg.Text = batch.Data, batch.Cells
	return arg
}

// randomColumn mixes the kinds of value up to a limit, each of which opens a slower path.
func randomColumn(r *rand.Rand, rows, kinds int) (x sdk.Numbers) {
	spread := []int64{2, 50, 1e7, 1 << 54}[r.IntN(4)]
	odd := column(strings.Fields("-0 0 1e-26 1e42 1e-30 1e4000 0x1p-16440 inf -inf nan -nan nan(7)")).Numbers.Floats
	for range rows {
		digits := r.Int64N(spread) - spread/4
		switch kind := r.IntN(kinds); {
		case r.IntN(20) == 0:
			x.Packed = append(x.Packed, sdk.TagMissing)
		case kind == 1:
			x.Packed = append(x.Packed, sdk.Pack(digits, uint8(r.IntN(5))))
		case kind == 2:
			x.Packed = append(x.Packed, sdk.Pack(digits, uint8(r.IntN(sdk.MaxScale+1))))
		case kind == 3:
			x.Append(float80.FromDecimal(4e18+digits, -18))
		case kind > 3 && r.IntN(1+rows/8) == 0:
			x.Append(odd[kind-4])
		default:
			x.Packed = append(x.Packed, sdk.Pack(digits, 2))
		}
	}
	return x
}

func TestOperationsAgreeWithTheirDefinitions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 400 {
		rows, numGroups := 1+r.IntN(1<<r.IntN(13)), 1+r.IntN(1<<r.IntN(5))
		if round < 2 {
			rows, numGroups = 20000, 12000
		}
		arg := sdk.Arg{Numbers: randomColumn(r, rows, 1+r.IntN(1+r.IntN(16)))}
		groups, kept := make([]uint32, rows), make([][]float, numGroups)
		for row := range groups {
			groups[row] = r.Uint32N(uint32(min(numGroups, row+1)))
			if x, ok := arg.Numbers.At(row); ok {
				kept[groups[row]] = append(kept[groups[row]], x)
			}
		}
		accumulators := map[string]sdk.Accumulator{}
		var siblings []sdk.Accumulator
		for _, op := range Builtins().Operations {
			switch {
			case op.Text || op.Name == "wmean":
			case op.Paired || op.Transform != nil:
				accumulators[op.Name], _ = fold(op, sdk.Call{}, groups, arg, arg)
			default:
				accumulators[op.Name], _ = fold(op, sdk.Call{Siblings: siblings}, groups, arg)
				siblings = append(siblings, accumulators[op.Name])
			}
		}
		checkGroups(t, accumulators, kept)
	}
}

func checkGroups(t *testing.T, accumulators map[string]sdk.Accumulator, kept [][]float) {
	const workers = 2
	var running sync.WaitGroup
	for first := range workers {
		running.Go(func() {
			for group := first; group < len(kept) && !t.Failed(); group += workers {
				if len(kept[group]) == 0 {
					continue
				}
				for name, want := range reference(kept[group]) {
					if got, err := accumulators[name].Result(group); got != want || err != nil {
						t.Errorf("%s of %.200s: got %v, %v, want %v", name, fmt.Sprint(kept[group]), got, err, want)
					}
				}
			}
		})
	}
	running.Wait()
}

func TestKnownResults(t *testing.T) {
	const x, y = "1 2 4 8 16 3.5", "2 1 7 3 9 0.5"
	for _, c := range []struct{ name, x, y, want string }{
		{"max", x, "", "16"},
		{"absmin", x, "", "1"},
		{"range", x, "", "15"},
		{"harmmean", x, "", "2.6987951807228915662"},
		{"ms", x, "", "58.875"},
		{"q1", x, "", "2.375"},
		{"q3", x, "", "7"},
		{"mad", x, "", "3.33584999999999981535"},
		{"svar", x, "", "30.9750000000000000003"},
		{"pstdev", x, "", "5.08060035822539381905"},
		{"sstdev", x, "", "5.56551884373775164385"},
		{"sskew", x, "", "1.58642851973412217286"},
		{"skurt", x, "", "2.36316876650114225515"},
		{"jarque", x, "", "0.510987629991119661228"},
		{"dpo", x, "", "0.068345312029125280715"},
		{"scov", x, y, "14.4750000000000000003"},
		{"ppearson", x, y, "0.751579894589954299153"},
		{"spearson", x, y, "0.751579894589954299207"},
		{"wmean", x, y, "8.96666666666666666626"},
		{"count", "a NA b n/a", "", "2"},
		{"countunique", "a A b NA a", "", "2"},
		{"countunique", "a\x00b\x00c a d", "", "3"},
		{"countunique", "a\x00a b", "", "1"},
		{"sum", "NA", "", "0"},
		{"min", "NA", "", "-inf"},
		{"absmax", "NA", "", "inf"},
		{"range", "NA", "", "nan"},
		{"geomean", "NA", "", "nan"},
		{"harmmean", "NA", "", "nan"},
		{"median", "NA", "", "nan"},
		{"skurt", "1 2 4", "", "nan"},
		{"dotprod", "1 NA", "NA 3", "3"},
		{"dotprod", "1 2", "NA NA", "nan"},
		{"pcov", "1 NA", "2 3", "error"},
		{"wmean", "inf 2 NA", "-0 3 1", "2"},
		{"wmean", "NA 1", "-1 1", "error"},
		{"wmean", "1", "0", "error"},
		{"wmean", "1e4000", "1e4000", "refused"},
		{"wmean", "1e-4000", "1e-4000", "refused"},
		{"wmean", "1e4932 1e4932", "1 1", "refused"},
		{"wmean", "0 0", "1e4932 1e4932", "refused"},
	} {
		args := []sdk.Arg{column(strings.Fields(c.x))}
		if c.y != "" {
			args = append(args, column(strings.Fields(c.y)))
		}
		var result float
		call := sdk.Call{IgnoreCase: true, SkipMissing: true}
		accumulator, err := fold(operation(c.name), call, make([]uint32, len(args[0].Text)), args...)
		if err == nil {
			result, err = accumulator.Result(0)
		}
		got := string(result.Append(nil, 'g', 21))
		if errors.Is(err, sdk.ErrRefused) {
			got = "refused"
		} else if err != nil {
			got = "error"
		}
		if got != c.want {
			t.Errorf("%s of %q, %q: got %s, want %s", c.name, c.x, c.y, got, c.want)
		}
	}
}

func manyRows(numGroups int) (groups []uint32, arg sdk.Arg) {
	var fields []string
	for row := range 40000 {
		groups, fields = append(groups, uint32(row%numGroups)), append(fields, fmt.Sprint(row%9001))
	}
	return groups, column(fields)
}

func TestCountUniqueSurvivesGrowth(t *testing.T) {
	groups, arg := manyRows(2)
	accumulator, _ := fold(operation("countunique"), sdk.Call{}, groups, arg)
	if got, _ := accumulator.Result(1); got != whole(9001) {
		t.Errorf("got %v, want 9001", got)
	}
}

func TestEveryOperationAnnouncesItsGrowth(t *testing.T) {
	groups, arg := manyRows(40000)
	call := sdk.Call{Reserve: func(int64) error { return sdk.ErrRefused }}
	for _, op := range Builtins().Operations {
		if _, err := fold(op, call, groups, arg, arg); !errors.Is(err, sdk.ErrRefused) {
			t.Errorf("%s: got %v, want a refusal", op.Name, err)
		}
	}
}
