package formats

import (
	"github.com/tieout/tieout/formats/internal/csv"
	"github.com/tieout/tieout/formats/internal/delimited"
	"github.com/tieout/tieout/formats/internal/jsonl"
	"github.com/tieout/tieout/formats/internal/text"
	"github.com/tieout/tieout/formats/internal/write"
	"github.com/tieout/tieout/sdk"
)

func readers() []sdk.Format {
	return []sdk.Format{csv.Format(), text.Format(), delimited.Format(), jsonl.Format()}
}

func writers() []sdk.Renderer { return []sdk.Renderer{write.CSV(), write.Text()} }
