import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('documents', {
  unsupported: [
    '"{file}" is not a kind of file that can be read. Save it as one of: {extensions}.',
    '不支持“{file}”的文件类型。请另存为以下格式之一：{extensions}。',
  ],
  picture: [
    '"{file}" is a picture, and text in pictures is not recognised. Give it to the Files input of an LLM or Agent whose model sees pictures.',
    '“{file}”是图片，无法识别其中的文字。请把它传给大模型或智能体节点的“文件”输入，并使用能看图的模型。',
  ],
  tooLarge: [
    '"{file}" is larger than {megabytes} MB. Split it into smaller files.',
    '“{file}”超过 {megabytes} MB，请拆分后再添加。',
  ],
  encoding: [
    '"{file}" is not valid {encoding} text. Choose the encoding it was saved in, such as GB18030 or UTF-16.',
    '“{file}”不是有效的 {encoding} 文本。请选择保存该文件时所用的编码，例如 GB18030 或 UTF-16。',
  ],
  empty: ['"{file}" has no text to index.', '“{file}”中没有可索引的文字。'],
  scanned: [
    '"{file}" has no readable text, so it is probably a scanned PDF. Run it through text recognition (OCR) first.',
    '“{file}”中没有可读取的文字，可能是扫描版 PDF。请先进行文字识别（OCR）。',
  ],
  password: [
    '"{file}" is protected by a password. Add a copy without one.',
    '“{file}”设有密码，请添加不带密码的副本。',
  ],
  damaged: [
    '"{file}" could not be read: it is damaged, protected by a password, or not really a {extension} file. Open it in its own program and save a plain copy.',
    '无法读取“{file}”：文件已损坏、设有密码，或并非真正的 {extension} 文件。请用原程序打开，并另存一份普通副本。',
  ],
  unknownEncoding: [
    '"{encoding}" is not an encoding. Choose one such as utf-8, gb18030 or shift_jis.',
    '“{encoding}”不是有效的编码。请选择 utf-8、gb18030、shift_jis 等编码。',
  ],
  blank: ['"{file}" has no text.', '“{file}”中没有文字。'],
  unread: ['Not read in "{file}": {what}.', '“{file}”中未读取的内容：{what}。'],
  unreadPages: ['Not read in "{file}": {what} (page {places}).', '“{file}”中未读取的内容：{what}（第 {places} 页）。'],
  unreadSheets: [
    'Not read in "{file}": {what} (sheet {places}).',
    '“{file}”中未读取的内容：{what}（工作表 {places}）。',
  ],
  unpacksTooLarge: [
    '"{file}" unpacks to more than {megabytes} MB. Split it into smaller files.',
    '“{file}”解压后超过 {megabytes} MB，请拆分成较小的文件。',
  ],
  tooSlow: [
    '"{file}" was still being read after {minutes} minutes. Split it into smaller files.',
    '“{file}”读取了 {minutes} 分钟仍未完成，请拆分成较小的文件。',
  ],
  crashed: [
    'The reader stopped while reading "{file}": it ran out of memory or could not be loaded. Try again, or split the file.',
    '读取“{file}”时读取器意外停止：内存不足或未能加载。请重试，或拆分该文件。',
  ],
  characterMap: [
    '"{file}" needs the character map {map}, which could not be loaded. Check that the cmaps folder is beside the page and can be reached.',
    '“{file}”需要字符映射表 {map}，但未能加载。请确认页面旁有 cmaps 文件夹且可以访问。',
  ],
  noCanvas: [
    'Drawing the pages of "{file}" needs the optional package @napi-rs/canvas. Install it with: npm install @napi-rs/canvas',
    '绘制“{file}”的页面需要可选依赖 @napi-rs/canvas。请运行 npm install @napi-rs/canvas 安装。',
  ],
  unreadable: [
    '"{file}" could not be read ({reason}). Open it in its own program and save it again.',
    '无法读取“{file}”（{reason}）。请用原程序打开并重新保存。',
  ],
});

export const unreadNames = defineErrors('unread', {
  scan: ['scanned pages', '扫描页'],
  picture: ['pictures', '图片'],
  chart: ['charts or drawings', '图表或绘图'],
  object: ['embedded content', '嵌入内容'],
  characters: ['characters that their font does not name, shown as �', '字体未注明含义的字符（以 � 表示）'],
  hiddenSheet: ['hidden sheets', '隐藏的工作表'],
  formula: ['formulas without a saved result', '未保存结果的公式'],
});
