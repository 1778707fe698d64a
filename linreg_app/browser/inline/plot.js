// One chart in the lessons' style, with nothing to drag.
export default function ({ parentElement, data }) {
  const view = (parentElement.chart ??= import(new URL("ASSETS/chart.js", document.baseURI)).then(
    ({ ChartView }) => {
      const [chart, stage] = [new ChartView(), document.createElement("div")];
      stage.className = "stage";
      stage.append(chart.root);
      parentElement.append(stage);
      return chart;
    },
  ));
  view.then((chart) => chart.update({ ...data, marks: [], handles: null }));
  return () => view.then((chart) => chart.close());
}
