// The header's buttons that pause the game and step a frame.

/**
 * Returns the read that keeps them in step with the game, which may also pause by itself.
 * @param {Connection} connection
 * @returns {Watch}
 */
function startPausing(connection) {
  const isPaused = () => document.body.hasAttribute("data-paused");
  const ask = async (/** @type {string} */ request) => {
    const {error} = await connection.send({op: "pause", request});
    if (error) say(error.message, true);
  };
  byId("pause").addEventListener("click", () => ask(isPaused() ? "resume" : "pause"));
  byId("step").addEventListener("click", () => ask("step"));
  return {
    element: byId("pause"),
    request: () => ({op: "pause"}),
    receive({result}) {
      document.body.toggleAttribute("data-paused", Boolean(result?.paused));
      setText(byId("pause"), isPaused() ? "Resume" : "Pause");
    }
  };
}
