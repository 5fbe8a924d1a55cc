package formats

import (
	"github.com/tieout/tieout/formats/internal/render/html"
	"github.com/tieout/tieout/formats/internal/render/json"
	"github.com/tieout/tieout/formats/internal/render/junit"
	"github.com/tieout/tieout/formats/internal/render/markdown"
	"github.com/tieout/tieout/formats/internal/render/terminal"
	"github.com/tieout/tieout/sdk"
)

func reports() []sdk.Renderer {
	return []sdk.Renderer{
		{Name: "table", Help: "A readable summary, for a terminal.", Render: terminal.Render},
		{Name: "json", Help: "One JSON object, for programs.", Render: json.Render},
		{Name: "markdown", Help: "A summary for a pull request.", Render: markdown.Render},
		{Name: "junit", Help: "JUnit XML, for a CI system.", Render: junit.Render},
		{Name: "html", Help: "One self-contained page, for a sign-off.", Render: html.Render},
	}
}
