// An MCP server's sign-in ends here. The answer goes to the tab that began it, which alone can turn it into a token.
const query = location.search;
history.replaceState(null, '', location.pathname);
const channel = new BroadcastChannel('tabloom.sign-in');
channel.onmessage = ({ data }) => {
  if (data.received === new URLSearchParams(query).get('state')) window.close();
};
channel.postMessage({ query });
