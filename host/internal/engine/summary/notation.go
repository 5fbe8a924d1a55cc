package summary

import (
	"errors"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A cellReader reads a profile's numbers as its other parts do, in the notation of their side.
type cellReader struct {
	*rule.Reader
	// plain says that a cell which compare would read means the same here.
	plain bool
}

// readerFor returns nil for compare, whose specification has a grammar of its own.
func (p *Plan) readerFor(field job.Field, side int, in *table.Input, column int) (*cellReader, error) {
	if !p.Exact {
		return nil, nil
	}
	var rules job.Rules
	if p.Rows != nil {
		rules = p.Rows.Rules
		for name, own := range p.Rows.ColumnRules {
			if table.LooseName(name) == table.LooseName(field.Label(in.Columns)) {
				rules = own
			}
		}
	}
	if comma := p.locale.Point == ','; p.Locale != (job.Locale{}) && comma != (rules.DecimalComma[side] || rules.Thousands[side] == ".") {
		rules = job.Rules{DecimalComma: [2]bool{comma, comma}} // the summary's own locale outranks them
	}
	if in.Typed(column) {
		rules = job.Rules{}
	}
	compiled, err := rule.New(rules)
	if err != nil {
		return nil, err
	}
	reader := compiled.Side(side)
	return &cellReader{reader, reader.DecimalMark() == p.locale.Point && rules.NullTexts == ""}, nil
}

// A cellValue is what a cell holds beyond its sdk.Packed.
type cellValue struct {
	wideCell
	currency notation.Currency
}

// readCells is parse for a profile. It sets the operand's wide cells and currencies too.
func (f *Fold) readCells(w *scratch, operand int, c *table.Chunk, rows int) (good int) {
	reader, slot, numbers := f.operands[operand].reader, f.in.Slot(f.operands[operand].column), &w.args[operand].Numbers
	if w.currencies[operand] = w.currencies[operand][:0]; reader.plain && f.parse(numbers, c, slot, rows) == rows {
		w.wide[operand] = reader.readWide(w.wide[operand], numbers, c, slot)
		return rows
	}
	numbers.Reset()
	w.wide[operand] = w.wide[operand][:0]
	for row := range rows {
		value, err := f.readCell(reader, numbers, c.Cell(row, slot))
		if err != nil {
			return row
		}
		if w.currencies[operand] = append(w.currencies[operand], value.currency); len(numbers.Floats) > len(w.wide[operand]) {
			w.wide[operand] = append(w.wide[operand], value.wideCell)
		}
	}
	return rows
}

// readCell appends one cell's number.
func (f *Fold) readCell(reader *cellReader, numbers *sdk.Numbers, cell []byte) (cellValue, error) {
	amount, err := reader.Amount(cell)
	if amount.Blank && f.OmitMissing {
		numbers.Packed = append(numbers.Packed, sdk.TagMissing)
		return cellValue{}, nil
	}
	if err != nil || amount.Blank {
		if x, strictErr := f.parser.Field(cell); strictErr == nil && reader.plain { // such as inf
			numbers.Append(x)
			return cellValue{}, nil
		}
	}
	if amount.Blank {
		err = hint.Advise(errors.New("the cell is blank"), hint.Say("; a summary leaves blanks out under ", sdk.Setting{Name: "narm"}).
			Say(", and an [[explain]] also takes blanks"))
	}
	if err != nil {
		return cellValue{}, err
	}
	const payloadLimit = 1 << 55
	if digits, fits := amount.Value.Coefficient(); fits && max(digits, -digits) < payloadLimit && amount.Value.Scale() <= sdk.MaxScale {
		numbers.Packed = append(numbers.Packed, sdk.Pack(digits, uint8(amount.Value.Scale())))
	} else {
		x, _ := float80.Parse(amount.Value.AppendString(nil)) // a decimal is in range
		numbers.Append(x)
	}
	return cellValue{wideCell{amount.Value, true}, amount.Currency}, nil
}
