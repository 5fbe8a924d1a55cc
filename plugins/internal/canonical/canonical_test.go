package canonical_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// before stands for the cells already in a batch, which no function may touch or depend on.
const before = "-0.0"

func start() []byte { return []byte(before) }

func check(t *testing.T, got []byte, want string) {
	t.Helper()
	if string(got) != before+want {
		t.Fatalf("got %q, want %q", got, before+want)
	}
}

func TestTexts(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 100: "100", -0.1: "-0.1", 1e-6: "0.000001", 1e-7: "1e-07", 1e20: "100000000000000000000", 1e21: "1e+21",
		0.30000000000000004: "0.30000000000000004", math.Inf(1): "inf", math.Inf(-1): "-inf", math.NaN(): "nan",
	} {
		check(t, canonical.Float(start(), x, 64), want)
	}
	check(t, canonical.Float(start(), math.Copysign(0, -1), 64), "0")
	check(t, canonical.Float(start(), float64(float32(0.1)), 32), "0.1")
	check(t, canonical.Int(start(), math.MinInt64), "-9223372036854775808")
	check(t, canonical.Uint(start(), math.MaxUint64), "18446744073709551615")
	check(t, sdk.AppendDecimal(start(), 0, 2), "0.00")
	check(t, canonical.PadScale(canonical.Int(start(), 5), len(before), 2), "5.00")
	check(t, canonical.PadScale(canonical.Float(start(), 5.125, 64), len(before), 2), "5.125")
	check(t, canonical.PadScale(canonical.Float(start(), 1e30, 64), len(before), 2), "1e+30")
	check(t, canonical.Date(start(), -719529), "-0001-12-31")
	check(t, canonical.Date(start(), 2932897), "10000-01-01")
	check(t, canonical.Time(start(), -100*3600-1, -5e8), "-100:00:01.5")
	check(t, canonical.Timestamp(start(), 0, -1), "1969-12-31 23:59:59.999999999")
	check(t, canonical.Hex(start(), []byte{0, 255}), `\x00ff`)
	check(t, canonical.UUID(start(), []byte("0123456789abcdef")), "30313233-3435-3637-3839-616263646566")
}

func TestTextsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		n, scale := int64(random.Uint64())>>random.IntN(64), random.IntN(25)
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
		check(t, canonical.Int(start(), n), strconv.FormatInt(n, 10))
		check(t, sdk.AppendDecimal(start(), n, scale), new(big.Rat).SetFrac(big.NewInt(n), unit).FloatString(scale))

		width := 1 + random.IntN(32)
		wide := new(big.Int).Lsh(big.NewInt(n), uint(8*width))
		wide.Rsh(wide, 64)
		stored := new(big.Int).Mod(wide, new(big.Int).Lsh(big.NewInt(1), uint(8*width))).FillBytes(make([]byte, width))
		check(t, canonical.WideDecimal(start(), stored, scale), new(big.Rat).SetFrac(wide, unit).FloatString(scale))

		if x := float64(n) / math.Pow10(random.IntN(7)); x != 0 {
			check(t, canonical.Float(start(), x, 64), strconv.FormatFloat(x, 'f', -1, 64))
		}
		moment := time.Unix(random.Int64N(3e11)-6e10, random.Int64N(1e9)).UTC().Truncate(time.Duration(math.Pow10(random.IntN(10))))
		want := moment.Format("2006-01-02 15:04:05.999999999")
		check(t, canonical.Timestamp(start(), moment.Unix(), int64(moment.Nanosecond())), want)
		check(t, canonical.Date(start(), moment.Truncate(24*time.Hour).Unix()/86400), strings.Fields(want)[0])
	}
}

func BenchmarkFloat(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	amounts := make([]float64, 1<<16)
	for i := range amounts {
		amounts[i] = math.Round(random.NormFloat64()*math.Pow10(2+random.IntN(6))) / 100
	}
	var text []byte
	for i := 0; b.Loop(); i++ {
		text = canonical.Float(text[:0], amounts[i%(1<<16)], 64)
	}
}
