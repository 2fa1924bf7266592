// The script that another site includes for a chat bubble. The chat itself is the served page in a frame, so neither
// page can read the other, and the browser shows it only to the origins that the owner has named.

const words = {
  en: { open: 'Open chat', close: 'Close chat', frame: 'Chat' },
  zh: { open: '打开聊天', close: '关闭聊天', frame: '聊天' },
};

const paths = { open: 'M7.9 20A9 9 0 1 0 4 16.1L2 22Z', close: 'M18 6 6 18M6 6l12 12' };

const styles = `
  :host { all: initial; }
  button, iframe { position: fixed; z-index: 2147483000; right: 20px; border: 0; }
  button {
    bottom: 20px; width: 56px; height: 56px; padding: 15px; border-radius: 50%; cursor: pointer;
    background: var(--tabloom-color, #2b5fd9); color: #fff; box-shadow: 0 4px 16px #0004;
  }
  button:focus-visible { outline: 2px solid var(--tabloom-color, #2b5fd9); outline-offset: 3px; }
  svg { display: block; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
  iframe {
    bottom: 88px; width: min(400px, 100vw - 40px); height: min(640px, 100dvh - 108px); border-radius: 16px;
    background: Canvas; box-shadow: 0 0 0 1px #8883, 0 12px 40px #0003;
  }
  /* Only a page that has loaded, and so has its own Close, may cover the button. */
  @media (max-width: 480px), (max-height: 480px) {
    iframe.ready { inset: 0; width: 100%; height: 100%; border-radius: 0; }
  }
`;

function addBubble({ src, dataset: { lang, theme } }: HTMLScriptElement): void {
  const text = (lang ?? (document.documentElement.lang || navigator.language)).startsWith('zh') ? words.zh : words.en;
  const address = new URL('./', src);
  address.search = String(new URLSearchParams({ bubble: '', ...(lang && { lang }), ...(theme && { theme }) }));

  const host = document.createElement('tabloom-chat');
  const shadow = host.attachShadow({ mode: 'open' });
  // Built without markup or a style element, which the site's content security policy may forbid.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  const button = shadow.appendChild(document.createElement('button'));
  const icon = button.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'svg'));
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.setAttribute('aria-hidden', 'true');
  const path = icon.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path'));
  const frame = Object.assign(document.createElement('iframe'), { title: text.frame, allow: 'clipboard-write' });

  function show(isOpen: boolean): void {
    const action = isOpen ? 'close' : 'open';
    button.setAttribute('aria-label', text[action]);
    button.setAttribute('aria-expanded', String(isOpen));
    path.setAttribute('d', paths[action]);
    frame.hidden = !isOpen;
    // Nothing is loaded from the server until somebody opens the chat.
    if (isOpen && !frame.isConnected) shadow.append(Object.assign(frame, { src: address.href }));
    if (isOpen) frame.focus();
  }

  button.addEventListener('click', () => show(Boolean(frame.hidden)));
  addEventListener('message', ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== address.origin) return;
    if (data === 'tabloom-ready') frame.classList.add('ready');
    if (data !== 'tabloom-close') return;
    show(false);
    button.focus();
  });
  show(false);
  document.body.append(host);
}

const script = document.currentScript as HTMLScriptElement;
if (document.body) addBubble(script);
else addEventListener('DOMContentLoaded', () => addBubble(script));
